"""Turn a photo or a PDF into pictures that any browser shows: upright, and of a moderate size.

As a program, it takes the file on its standard input and the longest side as its argument, and
prints the pictures as JSON. That way a file that crashes or hangs a decoder stops nothing else.
"""

import base64
import contextlib
import io
import json
import sys

from PIL import Image, ImageOps

Picture = tuple[str, str]  # the type and the base 64
MAX_PAGES = 30
FORMATS = ["PNG", "JPEG", "GIF", "WEBP", "TIFF", "BMP", "HEIF"]
QUALITY = 80
MAX_MEMORY = 4 * 2**30


def pictures(content: bytes, side: int) -> tuple[list[Picture], int]:
    """The first pages, and how many there are in all."""
    if b"%PDF" in content[:1024]:
        return _of_pdf(content, side)
    return _of_photo(content, side)


def _of_pdf(content: bytes, side: int) -> tuple[list[Picture], int]:
    import pypdfium2

    document = pypdfium2.PdfDocument(content)
    document.init_forms()
    pages = [document[number] for number in range(min(len(document), MAX_PAGES))]
    drawn = (page.render(scale=side / max(page.get_size())).to_pil() for page in pages)
    return [_encoded(image) for image in drawn], len(document)


def _of_photo(content: bytes, side: int) -> tuple[list[Picture], int]:
    import pillow_heif

    pillow_heif.register_heif_opener()
    with Image.open(io.BytesIO(content), formats=FORMATS) as image:
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        found = []
        for number in range(min(count, MAX_PAGES)):
            image.seek(number)
            image.draft(None, (side, side))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
            upright.thumbnail((side, side))
            on_paper = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)
            found.append(_encoded(on_paper))
        return found, count


def _encoded(image: Image.Image) -> Picture:
    content = io.BytesIO()
    image.convert("RGB").save(content, "JPEG", quality=QUALITY)
    return "image/jpeg", base64.b64encode(content.getvalue()).decode()


if __name__ == "__main__":
    import resource

    with contextlib.suppress(ValueError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    json.dump(pictures(sys.stdin.buffer.read(), int(sys.argv[1])), sys.stdout)
