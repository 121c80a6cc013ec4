package core

// Setup says how an agent is made to call its hook: by entries in a JSON or TOML file, or by a plugin file.
type Setup struct {
	// Product is the agent's name for people.
	Product string
	// File returns the file to edit or to write.
	File   func(Getenv) string
	Events []Event
	// Signs are files in the agent's folder, any of which shows that it is on this machine. They are for a name that other programs have too.
	Signs []string
	// Timeout is each entry's limit, in the agent's own unit.
	Timeout int
	// HookName is each entry's name, for an agent that shows one.
	HookName string
	// Plugin is the file's JavaScript, with HOOK_PATH for an expression that gives the hook's path.
	// Its first line names tmux-agent-state, by which the installer knows the file again.
	Plugin string
	// Beside are further files like Plugin, by their paths from the folder of File.
	// With no Plugin they are an extra, and the hooks work without them.
	Beside map[string]string
	// Leaves are the files that those write, by their paths from the same folder.
	Leaves []string
	// OldPlugins are the files that the shell version of this tool put beside File.
	OldPlugins []string
	// Note is what the person must know after the install.
	Note string
	// Off returns the settings, any of which keeps a hook from running.
	Off func(Getenv, Hook) []Setting
	// Managed is how an administrator keeps the user's hooks from running.
	Managed Managed
	// NoTitle is the variable that keeps the agent from setting its title, and EnvKey the key under which File sets variables.
	NoTitle, EnvKey string
	// Trust returns where the agent notes that the person trusts a hook. The file holds
	// "sha256:" and the hex digest of Value. It is nil for an agent that does not ask.
	Trust func(Getenv, Hook) Setting
}

// Managed describes the settings that an administrator makes for every user.
type Managed struct {
	// Files are patterns for JSON files, on any system. A later file overrules an earlier one.
	Files []string
	// NoHooks are the keys that forbid the user's hooks if they are true.
	NoHooks []string
}

// Event is a hook event to register, for the tools that Matcher names if it is set.
type Event struct {
	Name    string
	Matcher string
}

// Hook is an entry in an agent's JSON file: the Index-th hook of an event's Group-th group. TOML has one list and no groups.
type Hook struct {
	Event
	Group, Index int
	Command      string
	Timeout      int
}

// Setting is a value at a key in one of an agent's own JSON or TOML files. In JSON it may be one of a list.
type Setting struct {
	File  string
	Key   []string
	Value string
}
