-- Reaching the server.
local M = {}

local START_MILLISECONDS, STOP_MILLISECONDS = 10000, 2000

--- The number of our requests that each client has yet to answer, by its id.
---@type table<integer, integer>
local unanswered = {}

M.INSTALL = 'pipx install "/path/to/wirelint[graph,llm]"'

---@param message string
function M.complain(message)
  vim.notify('wirelint: ' .. message, vim.log.levels.ERROR)
end

--- The configured program, if it is one that cannot be run.
---@return string?
function M.missing_program()
  local cmd = vim.lsp.config.wirelint.cmd
  return type(cmd) == 'table' and vim.fn.executable(cmd[1]) == 0 and cmd[1] or nil
end

---@param buffer integer
---@param attach boolean
---@return vim.lsp.Client?
local function start(buffer, attach)
  local missing = M.missing_program()
  if missing then
    return M.complain(('`%s` was not found; install it with: %s'):format(missing, M.INSTALL))
  end
  local config = vim.deepcopy(vim.lsp.config.wirelint)
  if type(config.root_dir) ~= 'string' then
    local name = vim.api.nvim_buf_get_name(buffer)
    config.root_dir = vim.fs.root(name ~= '' and name or vim.fn.getcwd(), config.root_markers)
  end
  local id = vim.lsp.start(config, { bufnr = buffer, attach = attach })
  local client = id and vim.lsp.get_client_by_id(id)
  local is_ready = client and vim.wait(START_MILLISECONDS, function()
    return client.initialized or client:is_stopped()
  end)
  if not is_ready or client:is_stopped() then
    return M.complain('the server did not start; see :checkhealth wirelint')
  end
  return client
end

--- The client of the current buffer, started if need be.
---@param options { attach: boolean } Whether the server must know the buffer's text.
---@return vim.lsp.Client?
function M.client(options)
  local buffer = vim.api.nvim_get_current_buf()
  return vim.lsp.get_clients({ name = 'wirelint', bufnr = buffer })[1] or start(buffer, options.attach)
end

--- Calls back with the result. A failure is shown to the user.
---@param client vim.lsp.Client
---@param method string
---@param params table
---@param on_result fun(result: table)
function M.request(client, method, params, on_result)
  -- Given as 0, the buffer's pending changes would not be sent first.
  local buffer = vim.api.nvim_get_current_buf()
  unanswered[client.id] = (unanswered[client.id] or 0) + 1
  client:request(method, params, function(failure, result)
    unanswered[client.id] = (unanswered[client.id] or 1) - 1
    if failure then
      M.complain(failure.message)
    else
      on_result(result)
    end
  end, buffer)
end

--- Neovim drops the requests of a server that has gone, without calling back.
---@param client_id integer
function M.on_exit(client_id)
  if (unanswered[client_id] or 0) > 0 then
    M.complain('the server restarted or stopped before it answered; ask again')
  end
  unanswered[client_id] = nil
end

--- A new process reads the model, the endpoint and the environment again.
function M.restart()
  local buffers = {}
  -- One that is still starting would be used again, even if it never answers.
  for _, client in ipairs(vim.lsp.get_clients({ name = 'wirelint', _uninitialized = true })) do
    vim.list_extend(buffers, vim.tbl_keys(client.attached_buffers))
    client:stop()
    local has_left = vim.wait(STOP_MILLISECONDS, function()
      return vim.lsp.get_client_by_id(client.id) == nil
    end)
    if not has_left then
      client:stop(true)
    end
  end
  if #buffers == 0 and vim.list_contains(vim.lsp.config.wirelint.filetypes, vim.bo.filetype) then
    buffers = { vim.api.nvim_get_current_buf() }
  end
  for _, buffer in ipairs(buffers) do
    if not start(buffer, true) then
      return
    end
  end
end

return M
