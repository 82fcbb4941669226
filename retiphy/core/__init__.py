"""The framework, which knows no method by name. Each room rests on those before it:

basics, data, registry, files, running, inspection, comparison, checking, benchmarking.
"""
