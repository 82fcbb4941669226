site_name: retiphy
site_description: Trees, networks and borrowing, by several methods at once
theme:
  name: readthedocs
  highlightjs: false
hooks:
  - docs/reference.py
exclude_docs: |
  andean.py
  reference.py
  __pycache__/
markdown_extensions:
  - attr_list
  - pymdownx.superfences
  - toc:
      permalink: true
validation:
  omitted_files: warn
  anchors: warn
nav:
  - Home: index.md
  - Start:
      - For a linguist: tutorials/linguist.md
      - For a field worker: tutorials/fieldwork.md
      - For a biologist: tutorials/biologist.md
      - Choosing and reading the methods: choosing.md
  - Methods:
      - Distances: methods/distances.md
      - Trees: methods/trees.md
      - Dated trees and ancestors: methods/dating.md
      - Split networks and delta: methods/splits.md
      - Hybridization: methods/hybridization.md
      - Networks from trees: methods/clusters.md
      - Gene flow: methods/gene-flow.md
      - Contact: methods/contact.md
      - Loans: methods/loans.md
      - Cognates and correspondences: methods/cognates.md
      - Word distances: methods/words.md
      - Word borrowing and lateral networks: methods/borrowing.md
      - Simulation: methods/simulation.md
  - Reference:
      - Commands: commands.md
      - Python: python.md
      - Every Python name: reference.md
      - Wordlists and tables: wordlists.md
      - Other formats: formats.md
      - JSON results: json.md
      - Figures and the report: figures.md
      - Limits: limits.md
  - Evidence:
      - The paper's results: paper.md
      - Accuracy: accuracy.md
      - Speed: speed.md
  - Extending:
      - Plugins: plugins.md
      - Benchmarking: benchmarking.md
      - Checking: checking.md
      - Architecture: architecture.md
