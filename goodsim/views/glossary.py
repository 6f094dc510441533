"""The pages' terms, for a reader who has not seen the paper."""

from goodsim.methods.parameters import SLIDERS

TERMS = {
    **{knob.label: knob.meaning for knob in SLIDERS.values()},
    "Row, attribute": "A row of the table is one example, drawn as a point. Its attributes are "
    "what is known of it, apart from its class.",
    "Scaling of the attributes": "Puts the attributes on one scale before rows are compared. "
    "Range stretches each from its least to its greatest value, as the paper does, so one far "
    "value squeezes the rest. Robust uses the median and the quartiles, and draws far values in.",
    "Kernel": "A rule for how near two rows are: 1 for equal rows, fading to 0 beyond about σ.",
    "Matrix A, ‖A‖": "The square table of numbers that is learned. Its norm ‖A‖ is its size: the "
    "root of the sum of their squares.",
    "Rank, singular values": "A matrix is a sum of columns times rows. The singular values are "
    "those parts' sizes, and the rank is how many are not zero.",
    "Variance captured": "How much of the rows' spread, as the kernel sees it, the components "
    "keep.",
    "Embedding, components": "Each row is rewritten as a few kernel components, in which a curved "
    "boundary becomes straight. A constant is added as one more column.",
    "K_A": "The learned similarity, K_A(x, x′) = xᵀA x′, between two embedded rows.",
    "K_I": "The plain similarity: the same, with A left as the identity.",
    "LMNN": "A rival method, which learns a distance for nearest neighbours (3-NN). LMNN-KPCA does "
    "so on the embedding.",
    "ITML, NCA, OASIS": "More rivals. The first two learn a distance, as LMNN does. OASIS learns a "
    "matrix as K_A does, from three points at a time.",
    "Reasonable points, R": "The labelled training rows that every row is compared with.",
    "Margin": "How much more similar a row is, on average, to the reasonable points of its own "
    "class than to the others. It should reach γ.",
    "Loss ε̂": "How far margins fall short of γ, on average, in units of γ. A good similarity has "
    "a low one; a similarity of 0 scores 1.",
    "Landmarks, α": "The classifier adds up a row's similarities to a few landmark rows, with "
    "weights α. Its size is their number.",
    "Factors v, μ": "At rank one, A is the column v times the row μ, up to scale. μ is the "
    "reasonable points' mean, with one class counted as negative, and v is the direction that is "
    "learned.",
    "Regularisation ρ": "βγ²/‖μ‖², or βγ/‖μ‖ if A has few rows. β and γ reach the predictions only "
    "through it, and where A has rank one, so does τ.",
    "Shape of A": "What β is the price of. With the paper's penalty any A may be chosen, and the "
    "best has rank one. A can also be held symmetric or diagonal, pulled towards the identity, "
    "which is K_I, or made to pay for each row that it uses.",
    "κ, δ": "In the paper's bound: how far one row can move the loss, times N; and the chance that "
    "the bound fails.",
    "ℓ, [c]₊, N, ε, ε₁": "A row's class, as −1 or +1; c if it is positive, else 0; the number of "
    "training rows; ε̂ over all possible rows; and an allowance that more landmarks shrink.",
    "Seed": "Draws the split into 70 % training and 30 % test rows, and the reasonable points.",
}
# The term that a click on each symbol opens.
SYMBOLS = {
    **{knob.symbol: knob.label for knob in SLIDERS.values()},
    **{name: name for name in ("K_A", "K_I", "LMNN")},
    **{"ε̂": "Loss ε̂", "α": "Landmarks, α", "μ": "Factors v, μ", "ρ": "Regularisation ρ"},
    "‖A‖": "Matrix A, ‖A‖",
    **dict.fromkeys("κδ", "κ, δ"),
    **dict.fromkeys("ℓε", "ℓ, [c]₊, N, ε, ε₁"),
}
