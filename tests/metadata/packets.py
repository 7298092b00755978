"""XMP, IPTC and Takeout JSON, written as other programs write them."""

import json
import struct
from xml.sax.saxutils import escape

from annotator.metadata.merging import merge
from annotator.metadata.reading import read_layers
from annotator.metadata.xmp import NAMESPACES
from tests.imaging.pictures import quarters, save


def read_metadata(data, sidecars, name=""):
    return merge(read_layers(data, sidecars, name))


def xmp(*properties, attributes=""):
    names = " ".join(f'xmlns:{key}="{uri}"' for key, uri in NAMESPACES.items() if key != "xml")
    return (
        f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF {names}>'
        f'<rdf:Description rdf:about="" {attributes}>{"".join(properties)}</rdf:Description>'
        "</rdf:RDF></x:xmpmeta>"
    ).encode()


def bag(name, *items):
    listed = "".join(f"<rdf:li>{escape(item)}</rdf:li>" for item in items)
    return f"<{name}><rdf:Bag>{listed}</rdf:Bag></{name}>"


def alt(name, text):
    return f'<{name}><rdf:Alt><rdf:li xml:lang="x-default">{text}</rdf:li></rdf:Alt></{name}>'


def photo(iptc=(), **options):
    """A JPEG. `iptc` is a list of record, data set and bytes."""
    data = save(quarters(), **options)
    if not iptc:
        return data
    block = b"".join(struct.pack(">BBBH", 0x1C, *tag, len(text)) + text for *tag, text in iptc)
    body = b"Photoshop 3.0\x008BIM\x04\x04\0\0" + struct.pack(">I", len(block)) + block
    body += bytes(len(block) % 2)
    return data[:2] + b"\xff\xed" + struct.pack(">H", len(body) + 2) + body + data[2:]


def takeout(timestamp=0, **fields):
    return json.dumps({"photoTakenTime": {"timestamp": str(timestamp)}, **fields}).encode()
