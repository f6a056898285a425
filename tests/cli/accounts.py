"""Made-up accounts with known passwords, hashed by Python's own PBKDF2."""

import hashlib

from made_up import as_bytes, pbkdf2

STRONG = "k9#Tq2!vLx0zPw"


def account(name, password=STRONG, iterations=2):
    """A line of user:hash, as bytes, with a salt that is its own."""
    salt = hashlib.sha256(as_bytes(name)).hexdigest()[:18]
    return as_bytes(name) + b":" + pbkdf2(password, salt, iterations).encode()


# Names that would do something, were they not kept as text.
HOSTILE_NAMES = [
    b"<script>document.title='run'</script>",
    b"</div><img src=x onerror=document.title='run'>",
    b"&lt;b&gt;{}",
    b"=1+1",
    b"+1",
    b"-1",
    b"@SUM(A1)",
    b'a;=1+1;"=2',
    b'quote"back\\slash,comma',
    b"\x1b[2Jwipe\x07",
    b"tab\there",
    "right\u202eleft".encode(),
    "next\u0085line\u2028\U000e0041".encode(),
    b"latin\xe9\xff",
    "Zo\u00eb \u674e\u96f7".encode(),
    "\u674e".encode() * 100,
]
