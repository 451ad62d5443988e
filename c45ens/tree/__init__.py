"""The compiled C4.5: growing, pruning and classifying. A tree is flat arrays."""

from c45ens.tree.growing import Growth, grow, grow_variants, prune, redraw
from c45ens.tree.predict.forest import Forest
from c45ens.tree.settings import Randomization, TreeSettings
from c45ens.tree.tree import Tree, predict_each, vote
