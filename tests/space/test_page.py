"""What holds for the page as a whole, in Chromium."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect
from safetensors.numpy import save

from tests.browser import chromium
from tests.space.visitor import Visitor

pytestmark = pytest.mark.xdist_group("space")

# Each visible text whose contrast with what lies behind it is under WCAG's 4.5 to 1.
FAINT_TEXTS = """() => {
    const paint = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    const luminance = (colours) => {
        for (const colour of ["white", ...colours]) [(paint.fillStyle = colour), paint.fillRect(0, 0, 1, 1)];
        const linear = [...paint.getImageData(0, 0, 1, 1).data].map((value) =>
            value <= 10 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4);
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05;
    };
    const faint = new Set(), texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const element = texts.currentNode.parentElement, text = texts.currentNode.data.trim();
        if (!text || !element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
        const behind = [];
        for (let each = element; each; each = each.parentElement)
            behind.unshift(getComputedStyle(each).backgroundColor);
        const ratio = luminance(behind) / luminance([...behind, getComputedStyle(element).color]);
        if (ratio < 4.5 && 1 / ratio < 4.5) faint.add(`${text}: ${Math.max(ratio, 1 / ratio).toFixed(1)}`);
    }
    return [...faint];
}"""


def test_all_text_has_enough_contrast_in_the_light_and_in_the_dark(page, visit):
    def faint():
        found = page.evaluate(FAINT_TEXTS)
        page.evaluate("document.body.classList.toggle('dark')")
        page.wait_for_function("document.getAnimations().every((each) => each.playState != 'running')")
        return found + page.evaluate(FAINT_TEXTS)

    visitor = visit()
    visitor.unfold("More options")
    found = faint()
    visitor.open("Substitutes")
    found += faint()
    visitor.open("A dataset")
    found += faint()
    visitor.press("Try the example")
    visitor.press("Score the dataset")
    visitor.current.locator("details.system summary").first.click()
    assert found + faint() == []
    page.add_style_tag(
        content="button.primary { background: #0d9488 !important; transition: none !important }"
    )
    assert page.evaluate(FAINT_TEXTS) == ["Score the dataset: 3.7"]


def test_a_short_job_waits_for_no_other_and_a_long_one_is_told_why_it_does(visit, server, hub, tmp_path):
    """The first job is held while it fetches `robust`'s own embedding model, here a tiny one of that name."""

    def scoring(visitor, name, text):
        (tmp_path / name).write_text(text)
        visitor.upload("results-file", tmp_path / name)
        expect(visitor.current).to_contain_text(f"{name}: ")
        visitor.press("Score the dataset")

    hub.add("sentence-transformers/LaBSE", tiny_model())
    hub.hold("config.json")
    long = "ref,hyp,translation\na [b],a d,a [c]\n" + "a b c d,a b c d,\n" * 10
    with chromium().new_context() as context:
        context.set_default_timeout(120_000)
        first, second = Visitor(context.new_page(), server, "A dataset"), visit("A dataset")
        scoring(first, "first.csv", long)
        assert hub.asked.wait(120)
        scoring(second, "long.csv", long)
        expect(second.card).to_contain_text("Waiting for your turn: the server is busy with a long job")
        scoring(second, "short.csv", "ref,hyp\na b,a c\n")
        expect(second.current.locator(".pw-figure strong").first).to_have_text("50.00%")

        hub.released.set()
        expect(first.current.locator(".pw-signature")).to_contain_text("sentence-transformers/LaBSE")
        expect(second.current.locator(".source")).to_have_text("short.csv")  # long.csv's score never lands
    assert "model.safetensors" in hub.downloads()


def tiny_model():
    """A BERT with no layers, and random embeddings."""
    shapes = {"word_embeddings.weight": (9, 8), "position_embeddings.weight": (512, 8)}
    shapes |= {"token_type_embeddings.weight": (2, 8), "LayerNorm.weight": 8, "LayerNorm.bias": 8}
    random = np.random.default_rng(0)
    sizes = {"vocab_size": 9, "hidden_size": 8, "num_hidden_layers": 0, "num_attention_heads": 1}
    return {
        "config.json": json.dumps({"model_type": "bert", **sizes}),
        "vocab.txt": "\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"abcd"]),
        "model.safetensors": save(
            {f"embeddings.{name}": random.random(shape, "f") for name, shape in shapes.items()}
        ),
    }
