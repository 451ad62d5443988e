"""`resolved-config.yaml`: a design written back as a config."""

import yaml

from c45ens.experiment.config.document import Unquoted
from c45ens.experiment.config.fields import typed
from c45ens.experiment.config.method_entries import method_entry
from c45ens.experiment.design import Design


def config_text(design: Design) -> str:
    """A config with every default spelt out, which gives the same design."""
    config = {
        "domain": [
            {**(domain.source or {"data": "a data frame"}), "label": label, "noise": list(domain.noise)}
            for label, domain in design.domains.items()
        ],
        "method": [method_entry(label, method) for label, method in design.methods.items()],
        **design.settings.model_dump(mode="json"),
    }
    return yaml.dump(config, Dumper=_Dumper, sort_keys=False, default_flow_style=None, allow_unicode=True)


class _Dumper(yaml.SafeDumper):
    """Also quotes the text, such as 'None' or '1e3', that only we would read back as something else."""

    def represent_text(self, text: str) -> yaml.ScalarNode:
        style = "'" if typed(Unquoted(text)) != text else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)

    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(str, _Dumper.represent_text)
