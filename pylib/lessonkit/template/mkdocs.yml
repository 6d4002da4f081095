site_name: My course
site_url: !ENV [SITE_URL, null]  # the workflow sets it when it deploys

theme:
  name: material
  font: false  # Material would fetch its fonts from Google
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/weather-night, name: Dark}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-sunny, name: Light}
  features: [navigation.instant, navigation.footer]

plugins:
  - search
  - lessonkit:
      modules: []  # your own .py files, such as [shapes.py]
      data: []  # files and folders that lessons open, such as [data/orbits.csv]
      packages: []  # besides numpy, such as [sympy]

markdown_extensions:
  - admonition
  - lessonkit  # stops a plain `zensical build`, which would publish your solutions as text
