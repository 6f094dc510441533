"""The pages' terms, for a reader who has not seen the paper."""

from goodsim.methods.parameters import SLIDERS

TERMS = {
    **{slider.label: slider.meaning for slider in SLIDERS.values()},
    "Point, attribute": "A point is one example: one row of the data table. Its attributes are "
    "the values known about it, apart from its class.",
    "Scaling of the attributes": "Puts the attributes on one scale before points are compared. "
    "Range scales each attribute by its smallest and largest value, as the paper does, so one "
    "outlier squeezes the other values together. Robust uses the median and the quartiles, and "
    "pulls outliers in.",
    "Kernel": "A measure of how close two points are. It is 1 for identical points, and fades to "
    "0 once they are much further apart than the kernel width σ.",
    "Matrix A, ‖A‖": "The square table of numbers that is learned, and that defines the "
    "similarity. Its norm ‖A‖ measures its size: the square root of the sum of its squared "
    "entries.",
    "Rank, singular values": "Any matrix can be written as a sum of simple parts, each one column "
    "times one row. The singular values are the sizes of those parts, and the rank is the number "
    "that are not zero.",
    "Variance captured": "The share of the points' spread, as measured by the kernel, that the "
    "components keep.",
    "Embedding, components": "Kernel PCA gives each point new coordinates, called components, in "
    "which a curved boundary can become straight. These, with one constant coordinate added, are "
    "the point's embedding.",
    "K_A": "The learned similarity between two embedded points x and x′: K_A(x, x′) = xᵀA x′.",
    "K_I": "The similarity without any learning: K_A with the identity matrix in place of A, "
    "which is the dot product of two embedded points.",
    "K_M": "A similarity that is learned on the columns themselves: K_M(x, z) = exp(−(x − z)ᵀM(x − "
    "z)). It is 1 for equal points. A few training points, the landmarks, each vote for their own "
    "class by their weight times their similarity.",
    "LMNN": "Large-margin nearest neighbours, a rival method. It learns a distance for "
    "classifying a point by its three nearest neighbours (3-NN). LMNN-KPCA is LMNN run on the "
    "embedding.",
    "ITML, NCA, OASIS": "More rival methods. ITML and NCA learn a distance, as LMNN does. OASIS "
    "learns a similarity of the same form as K_A, from three points at a time.",
    "Reasonable points, R": "The training points that every point is compared with when its "
    "margin is measured. They are a random share τ of the training set.",
    "Margin": "How much more similar a point is, on average, to the reasonable points of its own "
    "class than to the others. The aim is a margin of at least γ for every point.",
    "Loss ε̂": "How far the margins fall short of γ, on average, divided by γ. Lower is better. "
    "0 means that every point's margin reaches γ, and a similarity that is 0 everywhere scores 1.",
    "Landmarks, α": "The classifier scores a point by adding up its similarities to a few "
    "training points, called landmarks, each times a weight α. Few landmarks need not "
    "make a small model: K_A must keep the training points too, to embed a new one.",
    "Signed mean μ": "The mean of the reasonable points, with those of one class counted as "
    "negative. With many classes, the class and the rest weigh one half each.",
    "Factor v": "The direction that is learned. When A has rank one, it is a multiple of v μᵀ.",
    "Regularisation ρ": "One number for how strongly learning is held back. It is βγ²/‖μ‖², or "
    "βγ/‖μ‖ with the penalty that sets rows of A to zero.",
    "Shape of A": "Which matrices are allowed, and what β penalises. The paper allows any A and "
    "penalises its size, and the best A then has rank one. You can instead keep A symmetric or "
    "diagonal, pull it towards the identity matrix, or penalise each row that is not zero.",
    "κ, δ": "Two numbers in the paper's bound. Replacing one of the N training points should "
    "change the loss by at most κ/N. δ is the probability that the bound fails.",
    "ℓ, [c]₊, N, ε, ε₁": "ℓ is a point's class, written as −1 or +1. [c]₊ is c if c is positive, "
    "and otherwise 0. N is the number of training points. ε is the loss ε̂ over all possible "
    "points, not just a sample. ε₁ is an allowance for extra error, which shrinks with more "
    "landmarks.",
    "Seed": "Fixes the random choices: which 70 % of the points are for training and which 30 % "
    "for testing, and which training points are reasonable points.",
}
# The term that a click on each symbol opens.
SYMBOLS = {
    **{slider.symbol: slider.label for slider in SLIDERS.values()},
    **{name: name for name in ("K_A", "K_I", "K_M", "LMNN")},
    **{"ε̂": "Loss ε̂", "α": "Landmarks, α", "μ": "Signed mean μ", "ρ": "Regularisation ρ"},
    "‖A‖": "Matrix A, ‖A‖",
    **dict.fromkeys("κδ", "κ, δ"),
    **dict.fromkeys("ℓε", "ℓ, [c]₊, N, ε, ε₁"),
}
