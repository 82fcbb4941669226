"""Groups whose words conflict with a tree everywhere, so that no single contact can be named.

A dialect chain does this, and so do many loans from one source outside the list.
"""

from retiphy import Context, Tree
from retiphy.plugins.networks.contact.summary import LIKELY, Finding
from retiphy.toolkit import counted

# A clade is a tangle if it has this many likely contacts inside it, in all and for each taxon.
FEWEST_CONTACTS, CONTACTS_A_TAXON = 8, 0.75


def untangled(findings: list[Finding], tree: Tree, context: Context) -> list[Finding]:
    for clade in reversed(tree.clusters):
        inside = [
            found
            for found in findings
            if not (tree.clusters[found.recipient] | tree.clusters[found.donor]) & ~clade
        ]
        likely = sum(found.support > LIKELY for found in inside)
        if likely >= max(FEWEST_CONTACTS, CONTACTS_A_TAXON * clade.bit_count()):
            findings = [found for found in findings if found not in inside]
            context.not_testable(
                "the words conflict with a tree nearly everywhere, as in a dialect chain or after "
                f"many loans from outside. It would take {counted(likely, 'contact')} to explain "
                "that, and none is reported",
                among=tree.names(clade) if clade.bit_count() < len(tree.taxa) else (),
            )
    return findings
