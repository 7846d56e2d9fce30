"""Describes this interpreter, and imports none of its libraries."""

import json
import os
import sys
from importlib.util import find_spec

KNOWN = """ipykernel pandas numpy matplotlib seaborn scipy sklearn polars duckdb pyarrow
    openpyxl xlrd PIL cv2 sympy yaml bs4 lxml pypdf docx"""
PARTS = ("bin", "lib", "lib64", "pyvenv.cfg", "Python")

# A whole prefix, or an editable install's folder, could hold the user's secrets.
paths = [os.path.join(p, part) for p in {sys.prefix, sys.base_prefix} for part in PARTS]
paths += [path for path in sys.path if path.endswith("-packages")]
paths += ["/Library/Fonts", os.path.realpath(sys.executable)]
libraries = [name for name in KNOWN.split() if find_spec(name)]
json.dump({"executable": sys.executable, "paths": paths, "libraries": libraries}, sys.stdout)
