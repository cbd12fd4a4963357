package script

import (
	"sync"
	"sync/atomic"

	"tggsolve/state/graph"
)

// A callCache is a decision tree of the calls of list_moves. A call is deterministic, so the answers
// to its first queries decide which query comes next. A node holds that query, and each answer leads
// to a child. A leaf holds the moves. Lookups take no lock, and a full cache starts again empty.
type callCache struct {
	mutex sync.Mutex
	tree  atomic.Pointer[callTree]
}

// maxCacheNodes bounds the cache at about 200 MB. Each move and each relabelling of a leaf counts as a node too.
const minCacheNodes, maxCacheNodes = 1 << 8, 1 << 21

// A callTree has a fixed capacity. A call appends a chain of consecutive nodes, so the first child of a node is the
// next node, and only other children have a slot in the hash table. Nodes never change once the slot of
// the first node of their chain is stored, and a lookup cannot reach them before that.
type callTree struct {
	nodes     []callNode     // node 0 is the parent of the roots
	slots     []atomic.Int32 // node indexes, by open addressing on the parent and the word
	nodeCount int32
	weight    int // what counts towards maxCacheNodes
}

type callNode struct {
	word   uint64 // of the answer that leads here from the parent
	parent int32
	query  query       // none at a leaf, and within an answer of several words
	result *callResult // set at a leaf
}

// A callResult is the outcome of one call.
type callResult struct {
	moves   []graph.Move
	effects []effect // instead of the moves, in effectsMode
}

// A pathStep is a word of an answer, and the query that follows it, if it is the answer's last word.
type pathStep struct {
	word uint64
	next query
}

func newCallTree(capacity int) *callTree {
	return &callTree{nodes: make([]callNode, capacity), slots: make([]atomic.Int32, 2*capacity), nodeCount: 1}
}

// findSlot returns the slot of a child, and its index, which is 0 if the slot is empty.
func (t *callTree) findSlot(parent int32, word uint64) (*atomic.Int32, int32) {
	const multiplier = 0x9e3779b97f4a7c15
	hash := (word ^ word>>32 + uint64(parent)<<32) * multiplier
	for position := hash >> 40; ; position++ {
		slot := &t.slots[position&uint64(len(t.slots)-1)]
		if index := slot.Load(); index == 0 || t.nodes[index].word == word && t.nodes[index].parent == parent {
			return slot, index
		}
	}
}

// findChild returns the index of a child of a node that is neither a leaf nor node 0, or else 0.
func (t *callTree) findChild(parent int32, word uint64) int32 {
	if t.nodes[parent+1].word == word {
		return parent + 1
	}
	_, index := t.findSlot(parent, word)
	return index
}

// insert records a call. The first step is the root's.
func (c *callCache) insert(path []pathStep, result *callResult) {
	weight := len(path) + len(result.moves)
	for _, e := range result.effects {
		weight += 1 + len(e.relabels)
	}
	if weight >= maxCacheNodes/2 {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	t := c.reserveNodes(len(path), weight)
	parent := int32(0)
	_, index := t.findSlot(parent, path[0].word)
	for index != 0 {
		if parent, path = index, path[1:]; len(path) == 0 {
			return // another worker has made the same call
		}
		weight--
		index = t.findChild(parent, path[0].word)
	}
	slot, _ := t.findSlot(parent, path[0].word)
	first := t.nodeCount
	for _, step := range path {
		t.nodes[t.nodeCount] = callNode{word: step.word, parent: parent, query: step.next}
		parent = t.nodeCount
		t.nodeCount++
	}
	t.nodes[parent].result = result
	t.weight += weight
	slot.Store(first)
}

// reserveNodes returns the tree, after replacing it if it has no room. Lookups may still use the old one.
func (c *callCache) reserveNodes(nodeCount, weight int) *callTree {
	old := c.tree.Load()
	if old == nil || old.weight+weight >= maxCacheNodes {
		old = newCallTree(1)
	}
	if int(old.nodeCount)+nodeCount <= len(old.nodes) {
		return old
	}
	capacity := max(len(old.nodes), minCacheNodes)
	for capacity < int(old.nodeCount)+nodeCount {
		capacity *= 2
	}
	t := newCallTree(capacity)
	t.nodeCount, t.weight = old.nodeCount, old.weight
	copy(t.nodes, old.nodes)
	for index := int32(1); index < t.nodeCount; index++ {
		if node := &t.nodes[index]; node.parent == 0 || node.parent != index-1 {
			slot, _ := t.findSlot(node.parent, node.word)
			slot.Store(index)
		}
	}
	c.tree.Store(t)
	return t
}
