"""Hashes of chosen passwords, made by libraries other than Brine."""

import base64
import ctypes
import hashlib

CRYPT = ctypes.CDLL("libcrypt.so.1")
CRYPT.crypt.restype = ctypes.c_char_p


def as_bytes(text):
    return text.encode() if isinstance(text, str) else text


def crypt(password, setting):
    made = CRYPT.crypt(as_bytes(password), setting.encode()).decode()
    assert not made.startswith("*"), setting
    return made


def bcrypt(password, salt=0, cost=4):
    return crypt(password, f"$2b${cost:02}${salt:021}u")


def pbkdf2(password, salt=0, iterations=1):
    key = hashlib.pbkdf2_hmac("sha256", as_bytes(password), f"salt{salt}".encode(), iterations)
    return f"pbkdf2_sha256${iterations}$salt{salt}${base64.b64encode(key).decode()}"
