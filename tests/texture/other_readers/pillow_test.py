"""Checks that Pillow finds in our DDS and PNG files the pixels that Mesa decodes: pillow_test.py SAMPLE_FOLDER"""

import json
import sys
import unittest
from pathlib import Path

from PIL import Image  # type: ignore

FOLDER = Path(sys.argv.pop())

# These formats leave it to each decoder how to round between endpoints, and Pillow cuts BC6H down to 8 bits.
TOLERANCES = {"bc1": 2, "bc1a": 2, "bc2": 2, "bc3": 2, "bc4": 2, "bc5": 2, "bc6h": 1}

# Pillow has its own ideas about the channels that a format lacks.
CHANNELS = {"bc1": 3, "bc4": 1}


class Pillow(unittest.TestCase):
    def test_reads_the_right_pixels(self) -> None:
        samples = json.loads((FOLDER / "samples.json").read_text())
        samples = [sample for sample in samples if sample["file"].endswith((".dds", ".png"))]
        self.assertGreater(len(samples), 15)
        for sample in samples:
            with self.subTest(sample["file"]), Image.open(FOLDER / sample["file"]) as image:
                self.assertEqual(image.size, (sample["width"], sample["height"]))
                self.assertEqual("gamma" in image.info, sample["srgb"])
                found = image.convert("RGBA").tobytes()
                expected = (FOLDER / (sample["file"] + ".rgba")).read_bytes()
                for channel in range(CHANNELS.get(sample["format"], 4)):
                    pairs = zip(found[channel::4], expected[channel::4], strict=True)
                    self.assertLessEqual(max(abs(a - b) for a, b in pairs), TOLERANCES.get(sample["format"], 0))


unittest.main()
