"""Continuous traits as a kind of data, with a file format and two methods."""

import retiphy
from retiphy_typology import files, methods, traits
from retiphy_typology.traits import Traits


@retiphy.hookimpl
def retiphy_kinds():
    return [
        retiphy.Kind(
            Traits,
            to_json=traits.to_json,
            from_json=traits.from_json,
            inspect=traits.inspect,
            show=traits.show,
            plot=traits.plot,
            sample=traits.sample,
        )
    ]


@retiphy.hookimpl
def retiphy_formats():
    return [
        retiphy.Format(
            "traits",
            "Continuous traits, tab-separated.",
            extensions=(".traits",),
            read=files.read,
            options=files.TraitOptions,
            write=files.write,
            writes=(Traits,),
        )
    ]


@retiphy.hookimpl
def retiphy_methods():
    return [
        retiphy.Method(
            "typology",
            "Measure the shape of each language's words.",
            takes=retiphy.Wordlist,
            gives=Traits,
            run=methods.typology,
        ),
        retiphy.Method(
            "gower",
            "The mean difference in traits, each as a share of its range.",
            takes=Traits,
            gives=retiphy.DistanceMatrix,
            run=methods.gower,
            default_for=lambda _: True,
            citation="Gower (1971), Biometrics 27: 857-871",
        ),
    ]
