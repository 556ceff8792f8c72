- id: chops-check
  name: chops-lsp check
  description: Check front matter and labelled queries, as the editor does.
  entry: chops-lsp check
  language: python
  files: '(?i)\.(md|markdown|mdx|toml)$'
  pass_filenames: false
- id: chops-regressions
  name: chops-lsp regressions
  description: Refuse a commit that costs a page its labelled query.
  entry: chops-lsp eval --against HEAD
  language: python
  always_run: true # A deleted page is a regression too, and matches no file pattern.
  pass_filenames: false
