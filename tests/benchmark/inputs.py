"""The inputs: real samples of test people, and large ones made from them."""

import subprocess
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
import soundfile
from timing import Bench, test_rows

Files = list[tuple[str, Path]]  # Each with its trait.
Person = dict[str, Files]  # "references" and a "probe".
Enlarger = Callable[[Path, Path], None]


def with_noise(image: np.ndarray) -> np.ndarray:
    """A sensor's, so that the file is as heavy as a camera's."""
    noise = np.random.default_rng(0).integers(0, 12, (*image.shape[:2], 1), dtype=np.uint8)
    return cv2.add(image, noise.repeat(3, 2))


def photo(width: int, source: Path, target: Path) -> None:
    image = with_noise(cv2.resize(cv2.imread(source)[30:218], (width, width * 3 // 4)))
    if target.suffix == ".jpg":
        cv2.imwrite(target, image, [cv2.IMWRITE_JPEG_QUALITY, 92])
        return
    heic = pillow_heif.from_bytes("BGR", image.shape[1::-1], image.tobytes())
    heic.save(target, quality=48, tile_size=512, enc_params={"preset": "ultrafast"})


def zoomed(zoom: int, source: Path, target: Path) -> None:
    cv2.imwrite(target, cv2.resize(cv2.imread(source, cv2.IMREAD_ANYCOLOR), None, fx=zoom, fy=zoom))


def on_a_page(source: Path, target: Path) -> None:
    ink = cv2.imread(source)
    paper = np.full((3000, 4000, 3), 210, np.uint8)
    paper[1400 : 1400 + ink.shape[0], 1500 : 1500 + ink.shape[1]] = 42 + 0.65 * ink
    cv2.imwrite(target, with_noise(paper), [cv2.IMWRITE_JPEG_QUALITY, 92])


def ten_minutes(source: Path, target: Path) -> None:
    sound, rate = soundfile.read(source, dtype="float32")
    soundfile.write(target, np.resize(sound, 600 * rate), rate)


@dataclass
class Case:
    name: str
    folder: str
    traits: str
    count: int  # Of people.
    references: int = 1
    suffix: str = ""  # Of the large probe.
    enlarge: Enlarger | None = None

    def people(self, bench: Bench) -> list[Person]:
        """Where a set has too few, each is taken again with other samples."""
        found: dict[str, dict[str, Files]] = defaultdict(lambda: defaultdict(list))
        for one in test_rows(bench.data / self.folder):
            if one["modality"] in self.traits.split():
                found[one["subject"]][one["modality"]].append((one["modality"], Path(one["path"])))
        people: list[Person] = [
            {
                "references": [f for files in traits for f in files[start:][: self.references]],
                "probe": [files[start + self.references] for files in traits],
            }
            for start in range(8)
            for traits in (person.values() for person in found.values())
            if all(start + self.references < len(files) for files in traits)
        ][: self.count]
        if self.enlarge:
            for number, person in enumerate(people):
                target = bench.scratch / f"{self.name} {number}{self.suffix}"
                if not target.exists():
                    self.enlarge(person["probe"][0][1], target)
                person["probe"] = [(self.traits, target)]
        return people


class Clip(Case):
    """Five seconds of one person's second take, as a phone or a browser would record it."""

    def __init__(self, name: str, size: str, suffix: str) -> None:
        super().__init__(name, "video-talking-faces", "video", 2, suffix=suffix)
        self.size = size

    def people(self, bench: Bench) -> list[Person]:
        first, second = sorted((bench.data / self.folder).glob("grid-b*"))
        clip = bench.scratch / f"{self.name}{self.suffix}"
        if not clip.exists():
            ffmpeg = [str(bench.build.parent / ".deps/build/bin/ffmpeg"), "-v", "error"]
            looped = ["-stream_loop", "1", "-i", str(second), "-t", "5"]
            filters = ["-vf", f"scale={self.size},fps=30,noise=alls=4:allf=t"]
            quickly = ["-deadline", "realtime", "-preset", "ultrafast"]
            subprocess.run([*ffmpeg, *looped, *filters, *quickly, str(clip)], check=True)
        return [{"references": [("video", first)], "probe": [("video", clip)]}] * self.count


HINDI = "signature-image-bhsig-hindi", "signature-image"
CASES = [
    Case("Face, 250×250", "face-lfw", "face", 40),
    Case("Face, 12 MP JPEG", "face-lfw", "face", 3, 1, ".jpg", partial(photo, 4000)),
    Case("Face, 48 MP JPEG", "face-lfw", "face", 2, 1, ".jpg", partial(photo, 8000)),
    Case("Face, 12 MP HEIC", "face-lfw", "face", 2, 1, ".heic", partial(photo, 4000)),
    Case("Voice, 5 s of Opus", "av-voxceleb", "voice", 15),
    Case("Voice, 10 minutes of WAV", "av-voxceleb", "voice", 2, 1, ".wav", ten_minutes),
    Case("Face and voice", "av-voxceleb", "face voice", 10),
    Clip("Video, 5 s of 480p WebM", "640:480", ".webm"),
    Clip("Video, 5 s of 1080p MP4", "1920:1080", ".mp4"),
    Case("Fingerprint, 500 dpi", "fingerprint-fvc", "fingerprint", 20),
    Case(
        "Fingerprint, 1000 dpi", "fingerprint-fvc", "fingerprint", 5, 1, ".png", partial(zoomed, 2)
    ),
    Case("Iris, 640×480", "iris-utiris-nir", "iris", 20),
    Case("Iris, 1920×1440", "iris-utiris-nir", "iris", 3, 1, ".jpg", partial(zoomed, 3)),
    Case("Retina, 1504×1000", "retina-ridb", "retina", 10),
    Case("Pen signature", "signature-pen-svc2004", "signature-pen", 10, 5),
    Case("Signature image, 1000×280", *HINDI, 8, 5),
    Case("Signature image, 12 MP JPEG", *HINDI, 3, 5, ".jpg", on_a_page),
    Case("Keystroke", "keystroke-villani-free", "keystroke", 12),
    Case("Mouse", "mouse-balabit", "mouse", 9, 2),
    Case("Gait", "gait-uci-hapt", "gait", 15, 2),
]
