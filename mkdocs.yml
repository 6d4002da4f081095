site_name: Digit Lab
site_description: Learn how neural networks read digits, with numpy lessons that run in your browser.
site_url: !ENV [SITE_URL, null]

theme:
  name: material
  custom_dir: docs/.theme
  font: false  # no request leaves the site
  logo: assets/logo.svg
  favicon: assets/logo.svg
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      toggle: {icon: material/weather-night, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      toggle: {icon: material/weather-sunny, name: Switch to light mode}
  features: [navigation.instant, navigation.tabs, navigation.sections, navigation.footer]

extra:
  generator: false
extra_css: [assets/site.css, assets/hangul.css]

hooks: [scripts/support/course_data.py, scripts/support/palette_names.py]

plugins:
  - search
  - lessonkit:
      modules: [pylib/digitlab]
      glossary: glossary.md
      data: [.cache/mnist, docs/data/nets, docs/data/hangul]

markdown_extensions:
  - admonition
  - attr_list
  - lessonkit  # stops a plain `zensical build`, which would publish the solutions as text
  - md_in_html
  - pymdownx.details
  - pymdownx.snippets: {base_path: !relative $config_dir, check_paths: true}
  - pymdownx.tabbed: {alternate_style: true}

exclude_docs: authors/examples.txt

validation:
  anchors: warn

nav:
  - Learn:
      - index.md
      - course.md
      - playground.md
      - A first net:
          - lessons/numpy.md
          - lessons/receipt.md
          - lessons/receipt-loss.md
          - lessons/receipt-training.md
          - lessons/receipt-total.md
          - lessons/receipt-shifts.md
      - Real handwriting:
          - lessons/mnist.md
      - How a net learns:
          - lessons/gradient-descent.md
          - lessons/xor-and-spirals.md
          - lessons/backpropagation.md
          - lessons/autograd.md
          - lessons/dense-layer.md
          - lessons/layers.md
          - lessons/deep-nets.md
      - From an empty file:
          - lessons/net-parts.md
          - lessons/net-training.md
          - lessons/from-scratch.md
      - Training:
          - lessons/training.md
          - lessons/mistakes.md
          - lessons/overfitting.md
      - Pens and photos:
          - lessons/drawing.md
          - lessons/photos.md
      - Convolution:
          - lessons/convolution.md
          - lessons/convolutional-net.md
      - Korean print:
          - lessons/hangul-blocks.md
          - lessons/hangul-refusing.md
          - lessons/hangul-experiments.md
          - lessons/hangul-race.md
          - lessons/hangul-lines.md
      - Appendix:
          - lessons/four-languages.md
          - glossary.md
  - Write a course:
      - authors/index.md
      - authors/importing.md
      - authors/cells.md
      - authors/exercises.md
      - authors/grading.md
      - authors/widgets.md
      - authors/packages.md
      - authors/settings.md
      - authors/translations.md
      - authors/deploying.md
      - authors/reports.md
      - authors/generators.md
  - The project:
      - project/architecture.md
      - project/runtime.md
      - project/numpy.md
      - project/digitlab.md
      - project/formats.md
      - project/testing.md
      - project/figures.md
      - project/notices.md
