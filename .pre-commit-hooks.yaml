# All always run: a deleted page, a site config or an included file of any type can change the
# result, and no file pattern matches them all.
- id: chops-check
  name: chops-lsp check
  description: Check front matter and labelled queries, as the editor does.
  entry: chops-lsp check
  language: python
  always_run: true
  pass_filenames: false
- id: chops-regressions
  name: chops-lsp regressions
  description: Refuse a commit that costs a page its labelled query.
  entry: chops-lsp eval --against HEAD
  language: python
  always_run: true
  pass_filenames: false
- id: chops-diff
  name: chops-lsp diff
  description: Refuse a commit that buries an answer. Needs no labelled queries.
  entry: chops-lsp diff HEAD
  language: python
  always_run: true
  pass_filenames: false
