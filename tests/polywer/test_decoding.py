"""A perfect model scores 0 with each kind of speech tokenizer, however the trainer hands its output over."""

import json
import warnings

import datasets
import numpy as np
import pytest
import tokenizers
import torch
import transformers
from transformers import EvalPrediction

from polywer_metric import make_compute_metrics
from polywer_metric.integrations.decoding import Decoder

TEXTS = ["hello hello all", "a bee", "ha"]  # with tokens that repeat, and must stay
LETTERS = sorted(set("".join(TEXTS)) - {" "})


def needs(name):
    return getattr(transformers, name, None) or pytest.skip(f"this transformers has no {name}")


def vocabulary_file(folder, *others):
    # Token 0 is a letter, so that padding taken for it would show.
    tokens = [*LETTERS, "<pad>", "<unk>", "<s>", "</s>", *others]
    (folder / "vocab.json").write_text(json.dumps({token: index for index, token in enumerate(tokens)}))
    return str(folder / "vocab.json")


def of_letters(name, *special):
    pieces = [(piece, -1.0) for piece in (*LETTERS, "▁", "<pad>", "<unk>", "</s>")]
    backend = tokenizers.Tokenizer(tokenizers.models.Unigram(pieces, len(pieces) - 2))
    backend.pre_tokenizer, backend.decoder = (
        tokenizers.pre_tokenizers.Metaspace(),
        tokenizers.decoders.Metaspace(),
    )
    backend.add_special_tokens(list(special))
    return needs(name)(tokenizer_object=backend, pad_token="<pad>", unk_token="<unk>", eos_token="</s>")


def parakeet_processor(*special, **options):
    processor = needs("ParakeetProcessor").__new__(
        transformers.ParakeetProcessor
    )  # its features need librosa
    vars(processor).update(
        tokenizer=of_letters("ParakeetTokenizer", *special), blank_token="<blank>", **options
    )
    return processor


def lasr(_):
    pieces = [(piece, -1.0) for piece in ("<pad>", "</s>", "<unk>", "▁", *LETTERS)]
    return needs("LasrTokenizer")(vocab=pieces, extra_ids=0)


CTC = {
    "wav2vec2": lambda folder: transformers.Wav2Vec2CTCTokenizer(vocabulary_file(folder, "|")),
    "wav2vec2 processor": lambda folder: transformers.Wav2Vec2Processor(
        transformers.Wav2Vec2FeatureExtractor(), CTC["wav2vec2"](folder)
    ),
    "parakeet": lambda _: of_letters("ParakeetTokenizer"),
    "parakeet processor": lambda _: parakeet_processor(decoder_type=None),
    "lasr": lasr,
}


def padded(rows, value=-100):
    rows = list(map(torch.tensor, rows))
    return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=value).numpy()


def frames_of(label, blank):
    return [frame for token in label for frame in (token, token, blank)]


def labels_of(processor, texts=TEXTS):
    return getattr(processor, "tokenizer", processor)(texts)["input_ids"]


def score(processor, predictions, labels, texts=TEXTS):
    with warnings.catch_warnings(action="error", category=UserWarning):
        warnings.filterwarnings("ignore", "There are no transliterations")
        compute = make_compute_metrics(
            processor, datasets.Dataset.from_dict({"text": texts, "labels": labels})
        )
        result = compute(EvalPrediction(predictions, padded(labels)))
    return result["errors"], result["words"]


@pytest.mark.parametrize("logits", [True, False], ids=["logits", "ids"])
@pytest.mark.parametrize("kind", CTC)
def test_frames_merge_and_labels_do_not(kind, logits, tmp_path):
    processor = CTC[kind](tmp_path)
    tokenizer, labels = getattr(processor, "tokenizer", processor), labels_of(processor)

    def output(rows):
        return padded([np.eye(len(tokenizer))[row] for row in rows] if logits else rows)

    assert score(processor, output([frames_of(row, tokenizer.pad_token_id) for row in labels]), labels) == (
        0,
        6,
    )
    assert score(processor, output(labels), labels) == (4, 6)  # with no blanks, each doubled letter is lost


@pytest.mark.parametrize("told_by", ["the vocabulary", "the processor"])
def test_a_transducers_repeats_stay(told_by):
    if told_by == "the vocabulary":
        processor = of_letters("ParakeetTokenizer", "<blank>")
    else:
        needs("ParakeetForTDT")
        processor = parakeet_processor("<blank>", decoder_type="tdt")
    blank = getattr(processor, "tokenizer", processor).convert_tokens_to_ids("<blank>")
    labels = labels_of(processor)
    assert score(processor, padded([[blank, *row, blank] for row in labels]), labels) == (0, 6)


def test_phonemes_are_words(tmp_path):
    if int(transformers.__version__.partition(".")[0]) < 5:
        pytest.importorskip("phonemizer")
    tokenizer = transformers.Wav2Vec2PhonemeCTCTokenizer(vocabulary_file(tmp_path), do_phonemize=False)
    texts = ["h e l l o", "a"]
    labels = labels_of(tokenizer, texts)
    frames = padded([frames_of(row, tokenizer.pad_token_id) for row in labels])
    assert score(tokenizer, frames, labels, texts) == (0, 6)


def test_whispers_prompt_language_and_timestamps_are_not_speech():
    tokenizer = transformers.AutoTokenizer.from_pretrained("openai/whisper-tiny")
    opening = "<|startofprev|> a prompt<|startoftranscript|><|en|><|transcribe|><|0.00|>"
    written = [f"{opening} {text}<|1.00|><|endoftext|>" for text in TEXTS]
    predictions = padded(tokenizer(written, add_special_tokens=False).input_ids, tokenizer.pad_token_id)
    assert score(tokenizer, predictions, labels_of(tokenizer)) == (0, 6)


def test_what_a_speech_language_model_writes_around_the_transcript_is_not_speech():
    tokenizer = transformers.AutoTokenizer.from_pretrained("openai/whisper-tiny")
    processor = needs("Qwen3ASRProcessor").__new__(transformers.Qwen3ASRProcessor)
    processor.tokenizer = tokenizer
    labels = labels_of(tokenizer, [f"language English<asr_text>{text}" for text in TEXTS])
    assert score(processor, padded(labels), labels) == (0, 6)


@pytest.mark.parametrize("name", ["AudioFlamingo3Processor", "GlmAsrProcessor", "FunAsrNanoProcessor"])
def test_an_assistants_opening_words_are_not_speech(name):
    processor = object.__new__(needs(name))
    processor.tokenizer = transformers.AutoTokenizer.from_pretrained("openai/whisper-tiny")
    texts = [f'The spoken content of the audio is "{TEXTS[0]}".', "The audio is a bee."]
    assert Decoder(processor).labels(labels_of(processor, texts)) == [TEXTS[0], texts[1]]


def test_a_prompt_that_was_left_in_the_predictions_warns():
    tokenizer = of_letters("PreTrainedTokenizerFast")
    prompt, answers = labels_of(tokenizer, ["hello all " * 3])[0], labels_of(tokenizer)
    labels = [[-100] * len(prompt) + answer for answer in answers]
    assert score(tokenizer, padded(answers), labels) == (0, 6)
    with pytest.raises(UserWarning, match="masked prompt"):
        score(tokenizer, padded([prompt + answer for answer in answers]), labels)


class Oracle(torch.nn.Module):
    """Hears its input as frames. Like many a model, it has a second output."""

    def __init__(self, size):
        super().__init__()
        self.size, self.scale = size, torch.nn.Parameter(torch.ones(()))

    def forward(self, input_values, labels):
        logits = torch.nn.functional.one_hot(input_values, self.size).float()
        return {"loss": self.scale, "logits": logits, "states": logits[..., :1]}


class Indexed(torch.utils.data.Dataset):
    def __init__(self, rows):
        self.rows = rows

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, index):
        return self.rows[index % len(self)]


class Streamed(torch.utils.data.IterableDataset):
    def __init__(self, rows):
        self.rows = rows

    def __iter__(self):
        return iter(self.rows)


HOLDERS = {
    "Dataset": datasets.Dataset.from_list,
    "IterableDataset": lambda rows: datasets.Dataset.from_list(rows).to_iterable_dataset().map(dict),
    "torch Dataset": Indexed,
    "torch IterableDataset": Streamed,
}


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize(
    "setting", [{}, {"batch_eval_metrics": True}, {"eval_do_concat_batches": False}], ids=str
)
def test_each_way_that_a_trainer_evaluates(holder, setting, tmp_path):
    tokenizer = CTC["wav2vec2"](tmp_path)
    heard = [frames_of(row, tokenizer.pad_token_id) for row in labels_of(tokenizer, [TEXTS[0], "a be", "a"])]
    marked = [(TEXTS[0], ""), ("a [bee]", "a [be]"), (TEXTS[2], "")]
    dataset = HOLDERS[holder](
        [
            {"text": text, "transliteration": spelt, "labels": label, "input_values": frames}
            for (text, spelt), label, frames in zip(marked, labels_of(tokenizer), heard, strict=True)
        ]
    )

    def collate(rows):
        fillers = {"labels": -100, "input_values": tokenizer.pad_token_id}
        return {
            name: torch.tensor(padded([row[name] for row in rows], filler))
            for name, filler in fillers.items()
        }

    arguments = transformers.TrainingArguments(
        tmp_path, per_device_eval_batch_size=2, use_cpu=True, report_to=[], **setting
    )
    compute = make_compute_metrics(tokenizer, dataset)
    trainer = transformers.Trainer(Oracle(len(tokenizer)), arguments, collate, compute_metrics=compute)
    for result in (trainer.evaluate(dataset), trainer.predict(dataset, metric_key_prefix="eval").metrics):
        assert (result["eval_rows"], result["eval_errors"], result["eval_wer"]) == (
            3,
            1,
            pytest.approx(2 / 6),
        )
