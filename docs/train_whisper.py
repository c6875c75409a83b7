"""Fine-tune Whisper for a few steps, log PolyWER, and keep the checkpoint that scores best by it.

The audio is generated, so the scores mean nothing. Put your own dataset in its place.
"""

import numpy as np
import torch
from datasets import Dataset
from transformers import (
    Seq2SeqTrainer,
    Seq2SeqTrainingArguments,
    WhisperForConditionalGeneration,
    WhisperProcessor,
)

import polywer_metric

processor = WhisperProcessor.from_pretrained("openai/whisper-tiny", language="arabic", task="transcribe")
model = WhisperForConditionalGeneration.from_pretrained("openai/whisper-tiny")
model.generation_config.language, model.generation_config.task = "arabic", "transcribe"
model.freeze_encoder()

dataset = Dataset.from_dict(
    {
        "transcript": ["رحت [coffee shop] امس", "عندي [meeting] اليوم"],
        "transliteration": ["رحت [كوفي شوب] امس", "عندي [ميتنج] اليوم"],
        "pitch": [220, 440],
    }
)


def prepare(row):
    audio = np.sin(2 * np.pi * row["pitch"] * np.arange(16_000) / 16_000)
    spoken = row["transcript"].replace("[", "").replace("]", "")
    return {
        "input_features": processor(audio, sampling_rate=16_000).input_features[0],
        "labels": processor.tokenizer(spoken).input_ids[1:],  # the model adds the start token itself
    }


def collate(rows):
    labels = [torch.tensor(row["labels"]) for row in rows]
    return {
        "input_features": torch.tensor([row["input_features"] for row in rows]),
        "labels": torch.nn.utils.rnn.pad_sequence(labels, batch_first=True, padding_value=-100),
    }


dataset = dataset.map(prepare)  # with no remove_columns: the annotations are read from here

trainer = Seq2SeqTrainer(
    model=model,
    args=Seq2SeqTrainingArguments(
        output_dir="whisper-polywer",
        max_steps=2,
        learning_rate=1e-4,
        eval_strategy="steps",
        eval_steps=1,
        save_steps=1,
        save_only_model=True,
        predict_with_generate=True,
        generation_max_length=16,
        load_best_model_at_end=True,
        metric_for_best_model="polywer",
        greater_is_better=False,
    ),
    train_dataset=dataset,
    eval_dataset=dataset,
    data_collator=collate,
    compute_metrics=polywer_metric.make_compute_metrics(processor, dataset),
)
trainer.train()
print(f"Best PolyWER: {trainer.state.best_metric:.2%}, at {trainer.state.best_model_checkpoint}")
