---@type vim.lsp.Config
return {
  cmd = { 'wirelint-lsp', '--stdio' },
  filetypes = { 'json', 'jsonc', 'yaml' },
  root_markers = { 'wirelint.toml', '.git' },
  handlers = {
    ['wirelint/status'] = function(_, status, context)
      require('wirelint.status').receive(status, context.client_id)
    end,
  },
}
