// Installed by tmux-agent-state. It notes how much of your plan is used, for `agent-state usage`, and changes nothing.
export function register(on) {
  on('session.measure', async ($, e, next) => {
    try {
      // Only an answer brings figures. Any other event repeats old ones, which another session may have overtaken.
      const answered = e.changed.includes('rateLimits') || e.changed.includes('cost')
      if (answered && e.rateLimits.length > 0) {
        const folder = $.plugin.root.replace(/\/skills\/agent-state$/, '')
        const line = JSON.stringify({ seenAt: Math.floor(Date.now() / 1000), rateLimits: e.rateLimits })
        $.fs.write(folder + '/agent-state-usage.json', line + '\n').catch(() => {})
      }
    } catch {}
    return next(e)
  })
}
