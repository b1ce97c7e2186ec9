-- The current workflow as a picture.
local server = require('wirelint.server')

local M = {}

---@param format 'html'|'mermaid'
---@param on_lines fun(lines: string[])
local function draw(format, on_lines)
  if not vim.list_contains(vim.lsp.config.wirelint.filetypes, vim.bo.filetype) then
    return server.complain('this buffer holds no workflow')
  end
  local client = server.client({ attach = true })
  if client then
    local params = { textDocument = vim.lsp.util.make_text_document_params(0), format = format }
    server.request(client, 'wirelint/graph', params, function(result)
      on_lines(vim.split(result.text, '\n', { trimempty = true }))
    end)
  end
end

--- Without a path, the page goes to a temporary file and opens in the browser.
---@param path string
function M.open_page(path)
  if path ~= '' and not path:lower():match('%.html?$') then
    return server.complain('the name of the page must end in .html')
  end
  local file = path ~= '' and vim.fn.fnamemodify(path, ':p') or vim.fn.tempname() .. '.html'
  draw('html', function(lines)
    local is_written, failure = pcall(vim.fn.writefile, lines, file)
    if not is_written then
      server.complain(tostring(failure))
    elseif path ~= '' or not vim.ui.open(file) then
      vim.notify('wirelint: wrote ' .. file)
    end
  end)
end

function M.open_mermaid()
  draw('mermaid', function(lines)
    local buffer = vim.api.nvim_create_buf(false, true)
    vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
    vim.bo[buffer].bufhidden = 'wipe'
    vim.api.nvim_open_win(buffer, true, { split = 'right' })
    vim.bo[buffer].filetype = 'mermaid'
  end)
end

return M
