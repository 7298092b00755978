"""Pictures of text whose words are known: signs, receipts, screenshots and pages."""

import random

from PIL import Image, ImageDraw, ImageFilter, ImageFont

WORDS = """
    apples basket butter candle carrots cheese coffee dinner evening flour friday garden
    harbour honey invoice kitchen lemons letter market meeting morning noodles number olives
    orange parcel pepper platform railway return salmon school station summer ticket tomatoes
    tomorrow towels village walnuts weekend window winter yoghurt
""".split()  # noqa: SIM905


def written(size, lines, height, paper="white", ink="black"):
    """Each line is a text, or a text and another for the right margin."""
    image = Image.new("RGB", size, paper)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(height)
    for row, line in enumerate(lines):
        left, right = (line, "") if isinstance(line, str) else line
        top = height * (1 + 1.5 * row)
        draw.text((height, top), left, ink, font)
        draw.text((size[0] - height, top), right, ink, font, anchor="ra")
    return image


def sign(*lines):
    return written((640, 400), lines, 64, "#17406b", "white")


def sentences(seed, count, length):
    chosen = random.Random(seed)
    return [" ".join(chosen.sample(WORDS, length)).capitalize() for _ in range(count)]


def receipt(seed, table):
    """A slip of 24 lines, a little askew on the picture `table`, as a phone takes it."""
    chosen, items = random.Random(seed), sentences(seed, 24, 2)
    lines = [(item.upper(), f"{chosen.uniform(1, 30):.2f}") for item in items]
    slip = written((1100, 1900), lines, 48, "#e8e4da", "#45444a").convert("RGBA")
    slip = slip.rotate(chosen.uniform(-6, 6), Image.Resampling.BICUBIC, expand=True)
    photo = table.convert("RGB").resize((3024, 4032))
    photo.paste(slip, (800, 900), slip)
    return photo.filter(ImageFilter.BoxBlur(1)), items


def phone_screenshot(seed):
    lines = sentences(seed, 30, 5)
    return written((1170, 2532), lines, 46, "#111111", "#eeeeee"), lines


def desktop_screenshot(seed):
    lines = sentences(seed, 24, 9)
    return written((1920, 1080), lines, 14), lines


def page(seed):
    """A4 at 300 dpi, in 10 point type."""
    lines = sentences(seed, 40, 12)
    return written((2480, 3508), lines, 42, "#f6f3ec"), lines


def shop_front(seed, scene):
    """A sign a fifth as wide as the picture `scene`."""
    chosen, lines = random.Random(seed), [line.upper() for line in sentences(seed, 1, 2)]
    photo = scene.convert("RGB").resize((2000, 1500))
    board = written((400, 100), lines, 32, chosen.choice(["#17406b", "#6b1720", "#222"]), "white")
    photo.paste(board, (chosen.randrange(100, 1500), chosen.randrange(100, 900)))
    return photo, lines
