-- :checkhealth wirelint
local server = require('wirelint.server')

local M = {}

local VERSION_MILLISECONDS = 10000

---@param cmd string[]|function
local function check_program(cmd)
  local missing = server.missing_program()
  if missing then
    return vim.health.error(('`%s` was not found'):format(missing), {
      'Install it with: ' .. server.INSTALL,
      "Or name it: vim.lsp.config('wirelint', { cmd = { '/path/to/wirelint-lsp' } })",
    })
  end
  if type(cmd) ~= 'table' then
    return vim.health.info('`cmd` is a function, so the program was not checked')
  end
  local ran, done = pcall(function()
    return vim.system(vim.list_extend(vim.deepcopy(cmd), { '--version' }), { text = true }):wait(VERSION_MILLISECONDS)
  end)
  if ran and done.code == 0 then
    vim.health.ok(('%s (%s)'):format(vim.trim(done.stdout), vim.fn.exepath(cmd[1])))
  else
    vim.health.error(('`%s` does not run: %s'):format(cmd[1], ran and vim.trim(done.stderr) or done))
  end
end

local function check_enabled()
  -- Neovim 0.11.0 and 0.11.1 cannot tell.
  if vim.lsp.is_enabled and not vim.lsp.is_enabled('wirelint') then
    vim.health.warn('It is not enabled', "Add vim.lsp.enable('wirelint') to your init.lua")
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = 'wirelint' })) do
    vim.health.ok('Running in ' .. (client.root_dir or 'single-file mode'))
    for buffer in pairs(client.attached_buffers) do
      local name = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ':~:.')
      vim.health.info(('%s: %s'):format(name, vim.b[buffer].wirelint_dialect or 'no workflow'))
    end
  end
end

---@param config vim.lsp.Config
local function check_model(config)
  local model = (config.init_options or {}).model or (config.cmd_env or {}).WIRELINT_MODEL or vim.env.WIRELINT_MODEL
  if model then
    vim.health.ok('Model: ' .. model)
  else
    vim.health.info('No model is set. Only suggestions and :Wirelint new use one; see :help wirelint-model')
  end
end

function M.check()
  vim.health.start('wirelint')
  local config = vim.lsp.config.wirelint
  check_program(config.cmd)
  check_enabled()
  check_model(config)
end

return M
