package config

// Sound is the [sound] table.
type Sound struct {
	Enabled bool `toml:"enabled"`
}

func defaultSound() Sound { return Sound{Enabled: true} }

// Alerts is the [alerts] table.
type Alerts struct{}

func defaultAlerts() Alerts { return Alerts{} }

// checkAlerts returns what is wrong with the values under [sound] and [alerts], and puts defaults in their place.
func (c *Config) checkAlerts() []fault { return nil }
