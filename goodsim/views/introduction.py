"""The one sentence that says what goodsim is, and the paper that it credits."""

PAPER = "The paper"
AUTHORS = "Bellet, Habrard and Sebban"
REFERENCE = (
    "Aurélien Bellet, Amaury Habrard and Marc Sebban, “Similarity Learning for Provably Accurate "
    "Sparse Linear Classification”, International Conference on Machine Learning (ICML), 2012 "
    "(arXiv:1206.6476). The theory of good similarities is Balcan, Blum and Srebro's."
)
# A click on the names, or Enter, opens the reference as the glossary opens a term.
CREDIT_HTML = (
    f'<span class="gs-term" data-term="{PAPER}" role="button" tabindex="0">{AUTHORS}</span>'
)
INTRODUCTION_HTML = (
    "Learn which points should count as similar, to tell classes apart: the method of "
    f"{CREDIT_HTML}."
)
INVITATION = "Drag a slider, or click a point."
