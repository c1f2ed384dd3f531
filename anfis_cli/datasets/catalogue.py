"""The built-in data sets. All but the generated one are from UCI, under CC BY 4.0."""

from dataclasses import dataclass

_UCI = "https://archive.ics.uci.edu"
ARCHIVES = f"{_UCI}/static/public"


@dataclass(frozen=True)
class Published:
    archive: str
    file: str
    sha256: str
    """Of a workbook's bytes. Of a text file's values, since its copies differ in line ends."""
    older_address: str | None = None


@dataclass(frozen=True)
class BuiltIn:
    credit: str
    rows: int
    inputs: dict[str, str]
    """Name and unit, in the file's order."""
    targets: dict[str, str]
    """The first is the default."""
    published: Published | None = None
    categorical: tuple[str, ...] = ()
    publisher_names: tuple[str, ...] = ()

    @property
    def columns(self) -> dict[str, str]:
        return self.inputs | self.targets

    @property
    def aliases(self) -> dict[str, str]:
        """From the publisher's column names to ours."""
        return dict(zip(self.publisher_names, self.columns, strict=False))


BUILT_IN = {
    "enb2012": BuiltIn(
        credit="Tsanas, Xifara 2012, doi:10.24432/C51307",
        rows=768,
        inputs={
            "relative_compactness": "",
            "surface_area": "m²",
            "wall_area": "m²",
            "roof_area": "m²",
            "overall_height": "m",
            "orientation": "",
            "glazing_area": "",
            "glazing_distribution": "",
        },
        targets={"heating_load": "kWh/m²", "cooling_load": "kWh/m²"},
        published=Published(
            "242/energy+efficiency.zip",
            "ENB2012_data.xlsx",
            "0089fcffc1415e41e2ff63730cca5280efe54fc43d722dfde1b0aaa808e35dc4",
            f"{_UCI}/ml/machine-learning-databases/00242/ENB2012_data.xlsx",
        ),
        categorical=("orientation", "glazing_distribution"),
        publisher_names=("X1", "X2", "X3", "X4", "X5", "X6", "X7", "X8", "Y1", "Y2"),
    ),
    "concrete": BuiltIn(
        credit="Yeh 1998, doi:10.24432/C5PK67",
        rows=1030,
        inputs={
            "cement": "kg/m³",
            "slag": "kg/m³",
            "fly_ash": "kg/m³",
            "water": "kg/m³",
            "superplasticizer": "kg/m³",
            "coarse_aggregate": "kg/m³",
            "fine_aggregate": "kg/m³",
            "age": "days",
        },
        targets={"strength": "MPa"},
        published=Published(
            "165/concrete+compressive+strength.zip",
            "Concrete_Data.xls",
            "710076c66b9ca3f8050e7942f3dcbdbe04013534daeb0077ffd3079a52d8e0c4",
        ),
        publisher_names=(
            "Cement (component 1)(kg in a m^3 mixture)",
            "Blast Furnace Slag (component 2)(kg in a m^3 mixture)",
            "Fly Ash (component 3)(kg in a m^3 mixture)",
            "Water (component 4)(kg in a m^3 mixture)",
            "Superplasticizer (component 5)(kg in a m^3 mixture)",
            "Coarse Aggregate (component 6)(kg in a m^3 mixture)",
            "Fine Aggregate (component 7)(kg in a m^3 mixture)",
            "Age (day)",
            "Concrete compressive strength(MPa, megapascals)",
        ),
    ),
    "airfoil": BuiltIn(
        credit="Brooks, Pope, Marcolini 1989, doi:10.24432/C5VW2C",
        rows=1503,
        inputs={
            "frequency": "Hz",
            "angle_of_attack": "°",
            "chord_length": "m",
            "velocity": "m/s",
            "displacement_thickness": "m",
        },
        targets={"sound_pressure": "dB"},
        published=Published(
            "291/airfoil+self+noise.zip",
            "airfoil_self_noise.dat",
            "11fab2c660f61031935f9995d27929df39a175d3551271b397c8aa254b19b6b6",
        ),
    ),
    "yacht": BuiltIn(
        credit="Gerritsma, Onnink, Versluis 1981, doi:10.24432/C5XG7R",
        rows=308,
        inputs={
            "buoyancy_position": "",
            "prismatic_coefficient": "",
            "length_displacement": "",
            "beam_draught": "",
            "length_beam": "",
            "froude_number": "",
        },
        targets={"resistance": ""},
        published=Published(
            "243/yacht+hydrodynamics.zip",
            "yacht_hydrodynamics.data",
            "ec08588637fd93582116a1ead33f0c1e787dae755168073608e030e5282a3f4e",
        ),
    ),
    "ccpp": BuiltIn(
        credit="Tüfekci, Kaya 2014, doi:10.24432/C5002N",
        rows=9568,
        inputs={"AT": "°C", "V": "cm Hg", "AP": "mbar", "RH": "%"},
        targets={"PE": "MW"},
        published=Published(
            "294/combined+cycle+power+plant.zip",
            "Folds5x2_pp.xlsx",
            "ccd490981db2a2f079963b3d9f0aea30d9d338900a0285428dfc6385396f4651",
        ),
    ),
    "mackey-glass": BuiltIn(
        credit="Mackey, Glass 1977, as set out by Jang 1993",
        rows=1000,
        inputs={"lag_18": "", "lag_12": "", "lag_6": "", "lag_0": ""},
        targets={"ahead_6": ""},
    ),
}
