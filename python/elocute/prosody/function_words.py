"""The English words that carry grammar more than meaning, and are seldom prominent."""

_KINDS = (
    "a an the this that these those some any each every such",
    "i me my you your he him his she her it its we us our they them their one",
    "who whom whose which what there here",
    "am is are was were be been being have has had do does did",
    "will would shall should can could may might must",
    "about as at by for from in into of on onto than through till to until upon with",
    "and or nor but if so because though when while where",
    "i'm i've i'll i'd you're you've you'll you'd he's he'll he'd she's she'll she'd it's it'll",
    "we're we've we'll we'd they're they've they'll they'd that's there's who's what's let's",
)
ENGLISH = frozenset(" ".join(_KINDS).split())
