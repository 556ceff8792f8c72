---@type vim.lsp.Config
return {
  cmd = { 'chops-lsp', 'serve', '--stdio' },
  filetypes = { 'markdown', 'markdown.mdx', 'mdx', 'toml' },
  init_options = { statusNotifications = true },
  -- Neovim applies versioned edits, but does not say so.
  capabilities = { workspace = { workspaceEdit = { documentChanges = true } } },
  root_dir = function(bufnr, on_dir)
    require('chops.root').for_buffer(bufnr, on_dir)
  end,
  -- Lenses name the server's commands, which can neither prompt nor show Markdown.
  commands = {
    ['chops.addQuery'] = function(command, context)
      local client = vim.lsp.get_client_by_id(context.client_id)
      require('chops.labelling').add(client, command.arguments[1])
    end,
    ['chops.explain'] = function(command, context)
      local client = vim.lsp.get_client_by_id(context.client_id)
      require('chops.explanation').show(client, command.arguments[1])
    end,
    ['chops.writeEdited'] = function(command)
      require('chops.saving').write(command.title, command.arguments)
    end,
  },
  handlers = {
    ['chops/statusChanged'] = function(_, status, context)
      require('chops.status').update(context.client_id, status)
      require('chops.lenses').refresh(context.client_id)
      require('chops.explanation').refresh(context.client_id)
    end,
    ['workspace/codeLens/refresh'] = function(...)
      return require('chops.lenses').on_refresh(...)
    end,
    ['workspace/applyEdit'] = function(...)
      return require('chops.saving').on_apply_edit(...)
    end,
  },
}
