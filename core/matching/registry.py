"""The table of methods. Nothing outside it knows one by name."""

import pkgutil
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from core.errors import SidelongError
from core.matching.networks.description import Network, network_in_force
from core.models.files import model_fault, model_paths
from core.settings import PRESETS

if TYPE_CHECKING:
    from core.matching.protocol import Matcher, Statistics
    from core.matching.scorer import Scorer


@dataclass(frozen=True)
class Method:
    """A row of the table. `factory` names a function from a `Variant` and its learnt statistics to a `Matcher`.

    The calibration is fitted on galleries of up to `trial_gallery` people, with `trial_probes` from each set. It aims
    at `caution` times fewer false matches than are promised, for a method whose impostors differ from site to site.
    """

    name: str
    title: str
    factory: str
    presets: tuple[str, ...] = PRESETS
    needs_network: bool = False
    evaluated_by_default: bool = True
    trial_gallery: int = 16
    trial_probes: int = 80
    caution: float = 3.0
    lone_caution: float = 3.0  # a further factor for a gallery of one, which shows nothing of its site
    fits_spoilt: bool = True  # False if it guards against poor pictures itself, and needs none in its calibration
    fits_side_captures: bool = True  # False if further captures give a stranger no better chance at a person


PATCHES = "core.matching.patches:make_matcher"

# The best first: the default is the first that can run.
METHODS = {
    method.name: method
    for method in (
        Method(
            "fused",
            "Fused",
            "core.matching.fused:make_matcher",
            presets=("tuned",),
            needs_network=True,
            trial_gallery=500,  # within its shortlist, past which only the likeliest impostors would be seen
            trial_probes=4000,
            caution=1.3,
            lone_caution=4.0,
            fits_spoilt=False,
            fits_side_captures=False,
        ),
        Method("cov+lbp", "Covariance + LBP", PATCHES, trial_probes=320, caution=1.0, lone_caution=6.0),
        Method("lbp", "LBP", PATCHES, evaluated_by_default=False),
        Method("cov", "Covariance", PATCHES, evaluated_by_default=False),
        Method("p2ca", "P²CA", "core.matching.p2ca:make_matcher", trial_gallery=100, trial_probes=600),
    )
}


def runnable_methods(preset: str = "tuned") -> list[Method]:
    """The methods that can run on this machine with this preset, the best first."""
    has_models = model_paths() is not None
    return [each for each in METHODS.values() if preset in each.presets and (has_models or not each.needs_network)]


@dataclass(frozen=True)
class Variant:
    """A method with its preset and its network: the thing that has templates and a calibration."""

    method: Method
    preset: str
    network: Network | None = None

    @classmethod
    def named(cls, name: str | None = None, preset: str = "tuned") -> Self:
        """The variant of the named method or, without a name, of the best one that can run."""
        method = runnable_methods(preset)[0] if name is None else METHODS[name]
        network = network_in_force() if method.needs_network else None
        if method.needs_network and network is None:
            raise SidelongError(f"The {method.name} method needs the model files. {model_fault()}")
        return cls(method, preset if preset in method.presets else method.presets[0], network)

    @property
    def label(self) -> str:
        return f"{self.method.name}/{self.preset}"

    @property
    def key(self) -> str:
        """Names its calibration, which holds for one network only."""
        return self.label if self.network is None else f"{self.label}/{self.network.key}"

    def matcher(self, statistics: "Statistics") -> "Matcher":
        """An empty matcher. The method's code is imported on this call."""
        matcher: Matcher = pkgutil.resolve_name(self.method.factory)(self, statistics)
        return matcher

    def scorer(self) -> "Scorer":
        """An empty scorer, with the calibration that is in force."""
        from core.matching.calibration_files import calibration_file, read_calibration
        from core.matching.scorer import Scorer

        file = calibration_file(self.key)
        calibration = None if file is None else read_calibration(file)
        return Scorer(self.matcher({} if calibration is None else calibration.statistics), calibration)
