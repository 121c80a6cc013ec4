package config

// Agent describes an agent: it is an [[agent]] table, or a shipped file. docs/reference/descriptions.md explains each key.
type Agent struct {
	Name     string   `toml:"name"`
	Product  string   `toml:"product,omitempty"`
	Like     string   `toml:"like,omitempty"`
	Tried    string   `toml:"tried,omitempty"`
	Process  string   `toml:"process"`
	Path     string   `toml:"path,omitempty"`
	Except   string   `toml:"except,omitempty"`
	Headless []string `toml:"headless,omitempty"`
	Folder   []string `toml:"folder,omitempty"`
	Code     string   `toml:"code,omitempty"`

	TitleFirst    bool   `toml:"title_first,omitempty"`
	StartTitle    string `toml:"start_title,omitempty"`
	BlockedTitle  string `toml:"blocked_title,omitempty"`
	WorkingTitle  string `toml:"working_title,omitempty"`
	IdleTitle     string `toml:"idle_title,omitempty"`
	BlockedScreen string `toml:"blocked_screen,omitempty"`
	WorkingScreen string `toml:"working_screen,omitempty"`
	IdleScreen    string `toml:"idle_screen,omitempty"`
	UnsureScreen  string `toml:"unsure_screen,omitempty"`
	ScreenLines   int    `toml:"screen_lines,omitempty"`
	Otherwise     string `toml:"otherwise,omitempty"`

	Dialog        string   `toml:"dialog,omitempty"`
	TypedOptions  []string `toml:"typed_options,omitempty"`
	Dialogs       []Dialog `toml:"dialogs,omitempty"`
	StartQuestion string   `toml:"start_question,omitempty"`

	Remote     Remote     `toml:"remote,omitempty"`
	Typing     Typing     `toml:"typing,omitempty"`
	Turn       Turn       `toml:"turn,omitempty"`
	Transcript Transcript `toml:"transcript,omitempty"`
	Usage      Usage      `toml:"usage,omitempty"`
	Hooks      Hooks      `toml:"hooks,omitempty"`
	Restore    Restore    `toml:"restore,omitempty"`

	// File is the description's own, if it has one. Else Line is where its table begins in config.toml.
	File string `toml:"-"`
	Line int    `toml:"-"`
}

// Hooks says how an agent's hooks are installed and read. An agent has hooks if File is set.
type Hooks struct {
	File         string   `toml:"file,omitempty"`
	Timeout      int      `toml:"timeout,omitempty"`
	Name         string   `toml:"name,omitempty"`
	Note         string   `toml:"note,omitempty"`
	OldPlugins   []string `toml:"old_plugins,omitempty"`
	ManagedFiles []string `toml:"managed_files,omitempty"`
	ManagedKeys  []string `toml:"managed_keys,omitempty"`
	NoTitle      string   `toml:"no_title,omitempty"`
	Off          []Off    `toml:"off,omitempty"`
	Payload      Payload  `toml:"payload,omitempty"`
	Events       []Event  `toml:"event,omitempty"`
}

// Dialog describes one kind of dialog. Its options are either fixed, or a list on the screen with Mark on one.
type Dialog struct {
	Screen  string   `toml:"screen"`
	Subject string   `toml:"subject,omitempty"`
	Options []Option `toml:"options,omitempty"`
	Mark    string   `toml:"mark,omitempty"`
}

// Option is a fixed answer to a Dialog, and the key that gives it.
type Option struct {
	Label string `toml:"label"`
	Key   string `toml:"key"`
}

// Remote says how to know the agent behind ssh or in a container. Screen is a pattern for its input box or dialog, unbroken.
type Remote struct {
	Screen string `toml:"screen,omitempty"`
	Bell   bool   `toml:"bell,omitempty"`
}

// Typing says how to type into an agent. Box names the reader of its input box, or Layout describes that.
type Typing struct {
	Box        string   `toml:"box,omitempty"`
	Layout     Layout   `toml:"layout,omitempty"`
	EnterDelay Duration `toml:"enter_delay,omitempty"`
	Escape     string   `toml:"escape,omitempty"`
	Interrupt  []string `toml:"interrupt,omitempty"`
	Compact    string   `toml:"compact,omitempty"`
}

// Layout has patterns for an input box between two edges, whose first row has a mark and whose other rows are indented.
type Layout struct {
	Top         string `toml:"top,omitempty"`
	Bottom      string `toml:"bottom,omitempty"`
	Mark        string `toml:"mark,omitempty"`
	Shell       string `toml:"shell,omitempty"`
	Placeholder string `toml:"placeholder,omitempty"`
	Indent      int    `toml:"indent,omitempty"`
	CursorRests bool   `toml:"cursor_rests,omitempty"`
}

// Restore says how to start an agent again. It has the fields of core.Restore.
type Restore struct {
	Resume    string            `toml:"resume,omitempty"`
	Flags     []string          `toml:"flags,omitempty"`
	Switches  []string          `toml:"switches,omitempty"`
	Lifts     map[string]string `toml:"lifts,omitempty"`
	Continues []string          `toml:"continues,omitempty"`
	Drops     []string          `toml:"drops,omitempty"`
	Variables []string          `toml:"variables,omitempty"`
	Provider  []string          `toml:"provider,omitempty"`
}

// Turn has patterns for what stands in a conversation on the screen.
type Turn struct {
	Input       string `toml:"input,omitempty"`
	Prompt      string `toml:"prompt,omitempty"`
	Answer      string `toml:"answer,omitempty"`
	Running     string `toml:"running,omitempty"`
	Ended       string `toml:"ended,omitempty"`
	Interrupted string `toml:"interrupted,omitempty"`
	Failed      string `toml:"failed,omitempty"`
}

// Transcript says where a conversation's JSONL file is, and how its lines are read.
type Transcript struct {
	File  string           `toml:"file,omitempty"`
	Time  string           `toml:"time,omitempty"`
	ID    string           `toml:"id,omitempty"`
	Lines []TranscriptLine `toml:"line,omitempty"`
}

// TranscriptLine is a row that reads one kind of line.
type TranscriptLine struct {
	Who    string            `toml:"who"`
	When   map[string]string `toml:"when,omitempty"`
	Unless map[string]string `toml:"unless,omitempty"`
	Text   []string          `toml:"text"`
}

// Usage has paths into a line of a transcript.
type Usage struct {
	When   map[string]string `toml:"when,omitempty"`
	Model  string            `toml:"model,omitempty"`
	Used   string            `toml:"used,omitempty"`
	Window string            `toml:"window,omitempty"`
}

// Off is a setting that switches hooks off.
type Off struct {
	File  string `toml:"file,omitempty"`
	Key   string `toml:"key"`
	Value string `toml:"value"`
}

// Payload has the paths that hold for every event.
type Payload struct {
	Event      []string `toml:"event,omitempty"`
	Session    string   `toml:"session,omitempty"`
	Transcript string   `toml:"transcript,omitempty"`
	Model      string   `toml:"model,omitempty"`
	Window     string   `toml:"window,omitempty"`
	Subagent   string   `toml:"subagent,omitempty"`
}

// Event is a row that both installs a hook and reads its payload.
type Event struct {
	Name      string            `toml:"name"`
	Matcher   string            `toml:"matcher,omitempty"`
	Optional  bool              `toml:"optional,omitempty"` // no effect; people's descriptions may have it
	Retired   bool              `toml:"retired,omitempty"`
	When      map[string]string `toml:"when,omitempty"`
	Unless    map[string]string `toml:"unless,omitempty"`
	Fallback  bool              `toml:"fallback,omitempty"`
	State     string            `toml:"state,omitempty"`
	Quiet     bool              `toml:"quiet,omitempty"`
	Outcome   string            `toml:"outcome,omitempty"`
	Closes    string            `toml:"closes,omitempty"`
	Label     string            `toml:"label,omitempty"`
	LabelPath string            `toml:"label_path,omitempty"`
	Message   []string          `toml:"message,omitempty"`
	Answer    []string          `toml:"answer,omitempty"`
	Prompt    []string          `toml:"prompt,omitempty"`
}

// HasPatterns reports whether a title or a screen tells the agent's state.
func (a Agent) HasPatterns() bool {
	return a.BlockedTitle+a.WorkingTitle+a.IdleTitle+a.BlockedScreen+a.WorkingScreen+a.IdleScreen != "" || len(a.Dialogs) > 0
}
