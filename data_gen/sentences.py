"""What reviewers say. In a pattern, `{a|b}` stands for either a or b."""

# Per topic: (praise, complaints).
SENTENCES = {
    "Content": (
        [
            "I {finished|read} it in {two evenings|a weekend|one sitting} and {still think about the ending|wanted another hundred pages|missed the characters at once}.",
            "The {characters|two sisters|narrator's friends} {feel like people I know|grow with every chapter|are drawn with real care}.",
            "The author explains {hard ideas|the history|even the maths} {without talking down to you|with examples that stick|patiently and in the right order}.",
            "{A slow start, but the|The} {plot|story} {tightens beautifully|pays off|had me guessing} {in the last third|right to the end|after the first twist}.",
            "The {translation|prose|dialogue} is {graceful|sharp and funny|so natural that I read parts aloud}.",
            "{Our book club|My daughter and I|The whole family} {argued about|kept quoting|loved} the {final chapter|heroine|opening story} for {days|weeks}.",
            "I {learnt|took} more from {the first three chapters|these essays|its case studies} than from {a whole term at university|any other book on the subject}.",
            "{A moving|A clever|An honest} {novel|memoir|collection} about {growing old|leaving home|friendship|a town that is emptying out}.",
        ],
        [
            "The {plot|story|argument} {goes nowhere|runs out of steam|falls apart} {after the first hundred pages|halfway through|once the mystery is solved}.",
            "I {could not care about|kept mixing up|never believed in} the {characters|two brothers|suspects}, {sadly|and I did try|who all talk alike}.",
            "The author {repeats|stretches|circles} {one idea|the same anecdote|a thin thesis} for {twelve chapters|three hundred pages|the whole book}.",
            "The {ending|twist|last chapter} {felt rushed|was obvious from the start|undoes everything before it}.",
            "The {translation|writing|dialogue} is {wooden|full of clichés|so stiff that I reread every other sentence}.",
            "{Too shallow|Too dated|Too dry} for {anyone who knows the subject|a beginner|my students}, {and it cites no sources|with hardly an example|whatever the blurb says}.",
            "I gave up {at chapter five|near the middle|twice}; {nothing happens|the narrator only complains|it is all description and no story}.",
            "{Nowhere near|Not half} as {gripping|funny|thoughtful} as {her first novel|the earlier books in the series|his short stories}.",
        ],
    ),
    "Shipping": (
        [
            "{Ordered|I ordered} on {Monday|Wednesday night|a Sunday} and it {was at my door|arrived|reached us} {the next morning|within two days|before the promised date}.",
            "The {courier|driver} {rang ahead|waited while I came down|left it with a neighbour as I asked}, {which I appreciated|very polite|no fuss at all}.",
            "{Well|Carefully|Snugly} packed in {a sturdy box|bubble wrap|thick card}, so {the rain never reached it|it survived the trip|nothing moved in transit}.",
            "Delivery {to our village|to the office|during the holiday rush} was {quicker than I expected|right on time|impressively fast}.",
            "The tracking {page|link|messages} {told me where the parcel was at every step|got the hour right|kept me informed all the way}.",
            "It {was dispatched|left the warehouse|shipped} {the same day|within hours}, {just in time for a birthday|even on a Saturday|as promised}.",
        ],
        [
            "It took {nine days|two weeks|almost a month} to {arrive|get here|cross one city}, {with no word of apology|long after the birthday it was for|though I chose express}.",
            "The {courier|driver} {never rang the bell|left the parcel in the rain|took it to the wrong building} and {marked it delivered|drove off|claimed nobody was home}.",
            "The {box|parcel|envelope} {came|turned up|arrived} {crushed|soaked through|already torn open}, {with no padding inside|and a corner of the book was dented|thrown over the gate}.",
            "Tracking {said|showed} {out for delivery|at the depot|label created} for {four days|a whole week|days on end}.",
            "I had to {collect it from the branch myself|phone the carrier three times|chase the shipment} {after two missed deliveries|because the address was misread|before it moved}.",
            "My order {sat in the warehouse|waited to be dispatched|was held at the sorting centre} for {five days|over a week|ages}.",
        ],
    ),
    "Price": (
        [
            "{Much|A good deal|About a third} cheaper than {the shops in town|any other site|at the book fair}.",
            "I {caught|got|bought} it {in the campaign|with a coupon|on discount} and paid {half the list price|next to nothing|less than for a coffee and cake}.",
            "{Great|Fair|Excellent} value for {the money|a set of three|a hardback this size}.",
            "{Affordable|Priced kindly|Within reach} even {on a student budget|on a pension|with costs as they are now}.",
            "The {bundle offer|three for two deal|members' price} saved me {a hundred lira|a tidy sum|enough for another book}.",
        ],
        [
            "{Far too|Really|Absurdly} expensive for {such a slim book|a paperback|what you get}.",
            "The price {went up|jumped|doubled} {while it was in my basket|just before the sale|since last spring}, {which feels like a trick|so the discount is no discount|for no reason I can see}.",
            "I {found|saw} it {eighty lira cheaper|at half the cost|for much less} {elsewhere|on another site|in a local shop} {the next day|after paying}.",
            "{Not worth|I regret paying|Hard to justify} {four hundred lira|the full price|this much money}; {wait for a sale|borrow it instead|buy it second hand}.",
            "My {coupon|discount code|gift credit} {was refused|did not apply|vanished} at checkout and I {was charged in full|paid more than advertised}.",
        ],
    ),
    "PrintQuality": (
        [
            "{Thick|Smooth|Lovely} {cream|matt|heavy} paper, and {the ink does not show through|the type is crisp|wide margins for notes}.",
            "The {binding|spine} is {sewn|strong|supple} and it {lies flat on the desk|shows no crease after two readings|should last for years}.",
            "The {illustrations|maps|photographs} are {printed|reproduced} {in rich colour|sharply|better than in the old edition}.",
            "{A handsome|A beautifully made|A solid} edition, with {a cloth cover|a ribbon marker|an embossed jacket} and {a clear typeface|neatly cut pages}.",
            "The {font|print|lettering} is {large enough for my mother|easy on the eyes|dark and even on every page}.",
        ],
        [
            "{Pages|Whole sections|The first leaves} {fell out|came loose|came unglued} {on the first reading|within a week|as soon as I opened it}.",
            "The paper is so {thin|grey|rough} that {the other side shows through|a pencil tears it|it feels like a photocopy}.",
            "The {ink|print} {smudges under my thumb|fades in places|is blurred on many pages}, {like a pirate copy|especially in the footnotes|and it tires the eyes}.",
            "{Sixteen pages|Two chapters|Several sheets} are {blank|bound upside down|printed twice} in my copy.",
            "The {cover|spine|jacket} {curled|cracked|started peeling} {after a day|almost at once}, and {the font is tiny|the margins are cut crooked|the glue smells}.",
        ],
    ),
}

# How a second topic is usually touched: in passing, after the main point.
ASIDES = {
    "Content": [
        "{Decent|Middling|Pleasant} read {otherwise|by the way|apart from that}.",
        "{As for|No strong view on} the {tale|text} itself{, it is all right|, so far so good}.",
    ],
    "Shipping": [
        "{Postage|The post} was {ordinary|unremarkable|so-so} {by the way|otherwise}.",
        "{As for|No strong view on} the {delivery|shipping}{, it was average|, the usual}.",
    ],
    "Price": [
        "{Costs|Sells for} about what {you would guess|others do}, {by the way|incidentally}.",
        "{As for|No strong view on} the {price|cost}{, it is average|, the usual}.",
    ],
    "PrintQuality": [
        "{Standard|Ordinary|Passable} {printing|production} {otherwise|by the way}.",
        "{As for|No strong view on} the {paper|cover}{, it is average|, the usual}.",
    ],
}

OPENINGS = (
    ["{Very|Really|So} {pleased|happy}.", "{Recommended|No regrets|Just right|Thank you}!"],
    ["{Very|Really|A bit} {disappointed|annoyed}.", "{What a pity|Not again|Be warned|Sorry}."],
)

NEUTRAL_REMARKS = [
    "{Bought|Got|Chose} it for {my father|a friend|my niece|a colleague|myself|the school library}.",
    "This is my {first|second|third|tenth} {time buying here|purchase from this shop}.",
    "{A friend|My teacher|My sister|A podcast} {suggested it|told me about it}.",
    "{Hope this helps someone|Just my opinion|Others may see it differently|That is all}.",
    "I {may|will} {update this later|add more next month}.",
]
