package h8300
import ("github.com/cmodelgen/cmodel/linker/internal/ld"; "github.com/cmodelgen/cmodel/models")
func (k *link) vectorTo(int64) int64 { return -1 }
func optionsOf(o *ld.Object) *models.Options { return nil }
