"""Small pictures of a few kinds that any method can tell apart."""

import io
import os
import time

import numpy as np
from PIL import Image, ImageDraw

SCENES = {
    "sunset": ((250, 140, 40), (90, 20, 30)),
    "forest": ((60, 140, 60), (15, 60, 20)),
    "sea": ((150, 200, 250), (10, 60, 160)),
}


def picture(scene="sea", seed=0, size=(96, 64), format="JPEG", **options):
    """The bytes of a picture; each seed gives another one."""
    random = np.random.default_rng([seed, list(SCENES).index(scene)])
    top, bottom = (np.array(colour) + random.normal(0, 14, 3) for colour in SCENES[scene])
    width, height = size
    horizon = np.arange(height)[:, None, None] < height * random.uniform(0.3, 0.7)
    pixels = np.where(horizon, top, bottom) + random.normal(0, 7, (height, width, 3))
    image = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    for x, y, radius in random.uniform(0.05, 1, (4, 3)) * (width, height, height / 4):
        fill = tuple(((top + bottom) / 2 + random.normal(0, 30, 3)).clip(0, 255).astype(int))
        ImageDraw.Draw(image).circle((x, y), radius, fill=fill)
    out = io.BytesIO()
    image.save(out, format, **{"quality": 90, **options})
    return out.getvalue()


def xmp(keywords=(), paths=(), **fields):
    """A packet for a sidecar or for `picture(xmp=...)`. Fields are such as xmp_Rating=4."""

    def bag(tag, items):
        listed = "".join(f"<rdf:li>{item}</rdf:li>" for item in items)
        return f"<{tag}><rdf:Bag>{listed}</rdf:Bag></{tag}>"

    attributes = " ".join(f'{name.replace("_", ":")}="{value}"' for name, value in fields.items())
    return f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:lr="http://ns.adobe.com/lightroom/1.0/" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
 xmlns:exif="http://ns.adobe.com/exif/1.0/" {attributes}>
{bag("dc:subject", keywords) if keywords else ""}
{bag("lr:hierarchicalSubject", paths) if paths else ""}
</rdf:Description></rdf:RDF></x:xmpmeta>""".encode()


def put(path, data):
    """Write a file as one that was saved a while ago, so that it is not taken for unfinished."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    moment = time.time_ns() - 60 * 10**9
    os.utime(path, ns=(moment, moment))
    return path


def fill(folder, each=8, tagged=6):
    """`each` photos of every scene, such as set2/se3.jpg; the first `tagged` carry its keyword."""
    for scene in SCENES:
        for seed in range(each):
            options = {"xmp": xmp([scene])} if seed < tagged else {}
            put(
                folder / f"set{list(SCENES).index(scene)}" / f"{scene[:2]}{seed}.jpg",
                picture(scene, seed, **options),
            )
    return folder
