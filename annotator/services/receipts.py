"""Keeps the answers to requests, where every web server finds them.

A request is known by a `secret` that only its sender has. The database holds a digest of that,
and the answer encrypted under it, so a copy of the database gives neither away.
"""

import time
import zlib
from datetime import timedelta

from Crypto.Cipher import AES
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotator.models.changes import Receipt

LIFE = timedelta(days=1)
# How long after a request began its repeat still waits for the answer.
PATIENCE = timedelta(seconds=20)
POLL_SECONDS = 0.1
NONCE_BYTES = TAG_BYTES = 16


class Unanswered(Exception):
    """The first request is still under way, or its server stopped before it could answer."""


def claim(secret: bytes) -> bytes | None:
    """The answer that this request got before. With None, carry it out, then `keep` or `drop`."""
    Receipt.objects.filter(created__lt=timezone.now() - LIFE).delete()
    while True:
        receipt = _receipt(secret).first()
        if receipt is None:
            try:
                with transaction.atomic():
                    Receipt.objects.create(digest=_derived(secret, "digest").hex())
                return None
            except IntegrityError:
                continue
        if receipt.answer is not None:
            return _decrypted(secret, bytes(receipt.answer))
        if timezone.now() - receipt.created > PATIENCE:
            raise Unanswered
        time.sleep(POLL_SECONDS)


def keep(secret: bytes, answer: bytes) -> None:
    cipher = AES.new(_derived(secret, "key"), AES.MODE_GCM, mac_len=TAG_BYTES)
    encrypted, tag = cipher.encrypt_and_digest(zlib.compress(answer))
    _receipt(secret).update(answer=bytes(cipher.nonce) + tag + encrypted)


def drop(secret: bytes) -> None:
    """Let the request be tried again."""
    _receipt(secret).delete()


def _receipt(secret: bytes) -> QuerySet[Receipt]:
    return Receipt.objects.filter(digest=_derived(secret, "digest").hex())


def _derived(secret: bytes, purpose: str) -> bytes:
    return salted_hmac(f"receipt {purpose}", secret, algorithm="sha256").digest()


def _decrypted(secret: bytes, stored: bytes) -> bytes:
    nonce, rest = stored[:NONCE_BYTES], stored[NONCE_BYTES:]
    cipher = AES.new(_derived(secret, "key"), AES.MODE_GCM, nonce=nonce)
    return zlib.decompress(cipher.decrypt_and_verify(rest[TAG_BYTES:], rest[:TAG_BYTES]))
