# Binder reads this file, not the one above it, and runs pip inside this folder.
name: bayesinv
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - chardet=7
  - ipywidgets=8.1
  - jupyterlab=4.6
  - matplotlib-base=3.11
  - nbval=0.11
  - numpy=2.5
  - openpyxl=3.1
  - scipy=1.18
  - tqdm=4
  - voila=0.5
  - hypothesis
  - mpmath
  - pip
  - pip:
      - -e ..
