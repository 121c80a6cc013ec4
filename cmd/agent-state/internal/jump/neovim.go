package jump

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
)

// showJob is Lua that goes to the terminal buffer of the job with the pid _A. It opens a window rather than take one over.
const showJob = `(function()
	for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
		if vim.b[buffer].terminal_job_pid == _A and buffer ~= vim.api.nvim_get_current_buf() then
			vim.cmd("stopinsert")
			local window = vim.fn.win_findbuf(buffer)[1]
			if window then vim.fn.win_gotoid(window) else vim.cmd("sbuffer " .. buffer) end
		end
	end
end)()`

func enterBuffer(ctx context.Context, pane core.Pane) error {
	editor, job, ok := proc.Neovim(pane)
	if !ok {
		return nil
	}
	// A job that renames itself may have overwritten its environment, and the agent may have been given none.
	ofJob, ofAgent := proc.Env(job.PID), proc.Env(pane.Owner.PID)
	address := cmp.Or(ofJob("NVIM"), ofAgent("NVIM"), ofJob("NVIM_LISTEN_ADDRESS"))
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second) // at a prompt of its own, Neovim does not answer
	defer cancel()
	call := fmt.Sprintf("luaeval('%s', %d)", showJob, job.PID)
	if err := exec.CommandContext(ctx, proc.Executable(editor.PID), "--clean", "--headless", "--server", address, "--remote-expr", call).Run(); err != nil {
		return fmt.Errorf("the agent is in a terminal buffer, but Neovim did not go there (%w); find it with :ls", err)
	}
	return nil
}
