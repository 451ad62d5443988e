"""Who trains on what, and how members are combined. All that a new method needs is exported here.

A `Method` (declaration.py) with its settings is a `Learner` (learner.py). Fitting it hands a `Task` (task.py)
to the method's function, usually through a wrapper from assembly.py, and returns a `Classifier`
(classifier.py), which is most often a `Committee` of trees. A `DecisionPolicy` (decision.py) applies costs to
its answers, and state.py stores it.

Imports run one way: `robust/` and `rules/` use the modules here, and `methods/` uses all and fills `METHODS`.
"""

from c45ens.common.threads import checkpoint
from c45ens.ensembles.assembly import concurrent, sequential, standalone
from c45ens.ensembles.classifier import Classifier, HeldOutPredictions, SingleTree, State
from c45ens.ensembles.committee import Committee, OutOfBagVotes
from c45ens.ensembles.decision import DecisionPolicy
from c45ens.ensembles.declaration import METHODS, Method, find_method, method_name
from c45ens.ensembles.learner import Learner, fit, fit_both, make_learner
from c45ens.ensembles.options import AveragingOptions, EnsembleOptions, MethodOptions
from c45ens.ensembles.rules.rule_set import RuleSet
from c45ens.ensembles.selection import cohen_kappa
from c45ens.ensembles.state import from_state, require, stored_floats, to_state
from c45ens.ensembles.task import Grown, Member, OutOfFold, Task

# isort: split
# The methods come last, so that a user's module, which imports the names above, works when moved among them.
from c45ens.ensembles.methods import is_built_in
from c45ens.ensembles.methods.active import Selector, most_uncertain
from c45ens.ensembles.methods.bagging import OutOfBag, out_of_bag
