"""Inputs of the reference test. Run it where `transformers` is installed to remake the vectors."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

VECTORS = Path(__file__).with_name("reference.npz")
TEXTS = [
    "a photo of dog.",
    "A red house under a blue sky",
    "ein rotes haus auf einer wiese",
    "夕焼けの海",
    "snow ⛄ 2019, l'été!",
    "a very long description " * 30,
]


def pictures():
    house = Image.new("RGB", (400, 300), (110, 170, 240))
    draw = ImageDraw.Draw(house)
    draw.rectangle((0, 220, 400, 300), fill=(60, 150, 50))
    draw.rectangle((120, 130, 260, 240), fill=(200, 40, 30))
    draw.polygon([(105, 130), (190, 60), (275, 130)], fill=(80, 50, 30))
    draw.rectangle((175, 180, 205, 240), fill=(240, 240, 230))
    y, x = np.mgrid[:250, :180]
    sea = np.where((y > 150)[..., None], (20, 40, 90), (250, 90, 40)) + y[..., None] * (0, 0.4, 0)
    sea[((x - 90) ** 2 + (y - 140) ** 2 < 900) & (y <= 150)] = (255, 235, 150)
    board = ((x // 30 + y // 30) % 2 * 255).astype(np.uint8)
    return [house, Image.fromarray(sea.astype(np.uint8)), Image.fromarray(board).convert("RGB")]


if __name__ == "__main__":
    import torch
    from transformers import AutoModel, AutoTokenizer, SiglipImageProcessorPil

    name = "google/siglip2-base-patch16-224"
    model = AutoModel.from_pretrained(name).eval()
    tokens = AutoTokenizer.from_pretrained(name)(
        [text.lower() for text in TEXTS],
        padding="max_length",
        max_length=64,
        truncation=True,
        return_tensors="pt",
    )
    pixels = SiglipImageProcessorPil.from_pretrained(name)(pictures(), return_tensors="pt")
    with torch.no_grad():
        result = model(input_ids=tokens.input_ids, pixel_values=pixels.pixel_values)
    patches = result.vision_model_output.last_hidden_state.reshape(-1, 14, 14, 768)
    np.savez_compressed(
        VECTORS,
        images=result.image_embeds.half().numpy(),
        texts=result.text_embeds.half().numpy(),
        patch_rows=patches.mean(dim=2)[0].half().numpy(),
    )
