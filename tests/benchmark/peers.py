"""The peers, from file to template on one thread. Libraries are called from Python, and their times
leave out starting it. NBIS and USIT are programs, timed where they are on the path."""

import importlib.util
import shutil
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import cv2
import dlib
import numpy as np
import pillow_heif
import sherpa_onnx
import soundfile
from timing import Figures, mean_ms, run

Peer = Callable[[Sequence[Path]], Figures]


def shrunk(file: Path) -> tuple[np.ndarray, np.ndarray, float]:
    """A large photo is searched small, as anyone who cared for speed would."""
    if file.suffix == ".heic":
        image = np.asarray(pillow_heif.open_heif(file, bgr_mode=True))
    else:
        image = cv2.imread(file)
    scale = min(1, 640 / max(image.shape))
    return image, cv2.resize(image, None, fx=scale, fy=scale), scale


class Faces:
    def __init__(self, models: Path) -> None:
        cv2.setNumThreads(1)
        pillow_heif.options.DECODE_THREADS = 1
        self.yunet = cv2.FaceDetectorYN.create(next(models.glob("*yunet*")), "", (0, 0), 0.6)
        self.sface = cv2.FaceRecognizerSF.create(next(models.glob("*sface*")), "")
        package = importlib.util.find_spec("face_recognition_models")
        assert package and package.origin
        theirs = Path(package.origin).parent / "models"
        self.hog = dlib.get_frontal_face_detector()
        self.landmarks = dlib.shape_predictor(f"{theirs}/shape_predictor_5_face_landmarks.dat")
        self.resnet = dlib.face_recognition_model_v1(
            f"{theirs}/dlib_face_recognition_resnet_model_v1.dat"
        )

    def opencv(self, file: Path) -> object:
        image, small, scale = shrunk(file)
        self.yunet.setInputSize(small.shape[1::-1])
        face = self.yunet.detect(small)[1][0] / scale
        return self.sface.feature(self.sface.alignCrop(image, face))

    def dlib(self, file: Path) -> object:
        image = cv2.cvtColor(shrunk(file)[1], cv2.COLOR_BGR2RGB)
        return [
            self.resnet.compute_face_descriptor(image, self.landmarks(image, face))
            for face in list(self.hog(image, 0))[:1]
        ]

    def __call__(self, files: Sequence[Path]) -> Figures:
        return {"OpenCV": mean_ms(self.opencv, files), "dlib": mean_ms(self.dlib, files)}


def sherpa(models: Path) -> Peer:
    model = str(next(models.glob("*campplus*")))
    config = sherpa_onnx.SpeakerEmbeddingExtractorConfig(model=model, num_threads=1)
    extractor = sherpa_onnx.SpeakerEmbeddingExtractor(config)

    def embed(file: Path) -> object:
        sound, rate = soundfile.read(file, dtype="float32")
        stream = extractor.create_stream()
        stream.accept_waveform(rate, sound[: 30 * rate])  # Ipse embeds no more either.
        stream.input_finished()
        return extractor.compute(stream)

    return lambda files: {"sherpa-onnx": mean_ms(embed, files)}


def nbis(files: Sequence[Path], folder: Path) -> Figures:
    extracting = sum(run("mindtct", file, folder / file.stem).ms for file in files)
    found = sorted(folder.glob("*.xyt"))
    (folder / "pairs").write_text("".join(f"{a}\n{b}\n" for a in found for b in found))
    comparing = run("bozorth3", "-M", folder / "pairs").ms
    return {"NBIS": extracting / len(files), "trial": comparing / len(files) ** 2}


def usit(files: Sequence[Path], folder: Path) -> Figures:
    extracting = run("wahet", "-i", folder / "*.jpg", "-o", folder / "?1-t.bmp", "-e", "-q").ms
    extracting += run("qsw", "-i", folder / "*-t.bmp", "-o", folder / "?1-c.bmp", "-q").ms
    codes = folder / "*-c.bmp"
    comparing = run("hd", "-i", codes, codes, "-s", -16, 16, "-o", folder / "scores", "-q").ms
    return {"USIT": extracting / len(files), "trial": comparing / len(files) ** 2}


def on_copies(work: Callable[[Sequence[Path], Path], Figures], files: Sequence[Path]) -> Figures:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        copies = [folder / f"{k}{file.suffix}" for k, file in enumerate(files)]
        for file, copy in zip(files, copies, strict=True):
            shutil.copy(file, copy)
        return work(copies, folder)


def peers_by_trait(models: Path) -> dict[str, Peer]:
    peers: dict[str, Peer] = {"face": Faces(models), "voice": sherpa(models)}
    for trait, program, work in (("fingerprint", "mindtct", nbis), ("iris", "wahet", usit)):
        if shutil.which(program):
            peers[trait] = partial(on_copies, work)
    return peers
