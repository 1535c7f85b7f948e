# conda env create -f environment.yml
# Conda supplies Python. The libraries come from pip, because conda-forge's do not solve for Python 3.15.
name: mlhelpers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.15,<3.16
  - pip
  - uv
  - pip:
      # A test keeps these versions in step with pyproject.toml, which lists the other dependencies.
      - jupyterlab>=4.7,<5
      - numpy>=2.6,<3
      - pandas>=3.1,<4
      - matplotlib>=3.11,<4
      - ipywidgets>=8.1.9,<9
      - nbval>=0.11,<0.12
      - hypothesis>=6.179,<7
      - pytest>=9.2,<10
      - pytest-xdist>=3.9,<4
      - -e .
