"""Made-up accounts with known passwords, hashed by Python's own PBKDF2."""

import base64
import hashlib

STRONG = "k9#Tq2!vLx0zPw"


def django(password, salt, iterations=2):
    key = hashlib.pbkdf2_hmac(
        "sha256", password.encode() if isinstance(password, str) else password, salt.encode(), iterations
    )
    return f"pbkdf2_sha256${iterations}${salt}${base64.b64encode(key).decode()}"


def account(name, password=STRONG, iterations=2):
    """A line of user:hash, as bytes, with a salt that is its own."""
    name = name.encode() if isinstance(name, str) else name
    return name + b":" + django(password, hashlib.sha256(name).hexdigest()[:22], iterations).encode()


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
