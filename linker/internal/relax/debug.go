package relax

import "github.com/cmodelgen/cmodel/linker/internal/refit"

// RefitDebug follows the last [Engine.Commit].
func (e *Engine) RefitDebug() error { return refit.Debug(e.Addresses) }
