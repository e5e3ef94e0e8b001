"""Drops the talk around a question: greetings, apologies, reasons for asking and thanks."""

import re

_AUXILIARY = "(?:is|was|are|were|does|did|do|has|have|had|can|could|will|would|should|may)"
_ASKING = "(?:(?:in|by|from|to|on|at|of|with|for|since) )?(?:who|whom|whose|what|which|when|where|why|how)"
_KNOWING = (
    r"(?:know|known|knows|tell|tell me|tell us|telling me|say|remind me|wonder\w*|ask\w*|curious|idea|clue|guess"
    r"|find out|look up|check|remember|recall|explain|show me|see|learn|confirm|share|sure|information|info)"
)
_PADDING = re.compile(
    r"\b(?:actually|really|exactly|precisely|roughly|approximately|please|pls|plz|kindly|possibly|perhaps|maybe"
    r"|basically|u+[mh]+|erm?|the (?:heck|hell)|by any chance|by the way|btw|out of (?:interest|curiosity)) "
)
_OPENING = re.compile(
    r"^(?:(?:hi|hey|hello|hiya|yo|ok|okay|so|and|but|also|oh|ooh|wow|omg|well|right|yeah|now|then|like|cool|thanks"
    r"|sir|madam|dude|good (?:morning|afternoon|evening)|sorry|excuse me|pardon me|just"
    r"|(?:quick|one|one more|another|last) (?:question|thing)"
    r"|(?:can|could|would|will) (?:you|someone|anyone)(?: be able to| be so kind as to| help me)?"
    r"(?= tell| give| say| name| desc| expl| let| remind| show| list| state| provide| share| find| look| ident| conf)"
    r"|(?:do (?:you|we)|would you|does anyone|anyone|you) (?:happen to )?know|is it known|any (?:idea|clue|guess)"
    r"|(?:(?:can|could|may) (?:i|we) (?:ask|know|have|get)(?: for)?|do you have|have you got|tell (?:me|us)|give me"
    r"|let me know|remind me(?: of)?|provide|share|look up|confirm|what about|how about"
    r"|(?:i|id|i would|we) (?:just )?(?:need|want|like to have))(?= the | it )"
    r"|(?:i|we|id|i would|i just) (?:want|wanted|need|like|love) to (?:know|ask|find out)|i wanna know"
    r"|i (?:wonder|was wondering|am wondering|am curious(?: about)?)) )+"
)
_CLOSING = re.compile(
    r"(?: (?:thanks|thank you|thx|cheers|anyway|again|lol|tho|though|mate|or not|at all|sir"
    r"|do you (?:know|think|reckon)|any idea|if you (?:know|can|dont mind)|if i may ask|for me|i wonder"
    r"|for my (?:\w+ )?(?:homework|essay|project|report|notes|paper|class))){1,3}$"
    r"|(?<= it) (?:i (?!am looking)|id (?:like|love) |my |because |cos |for my |for school).*"
)
_LEAD_IN = re.compile(rf"(?!{_ASKING}\b)(.+?) (?={_ASKING}\b(?! (?:i|we|you)\b))")
_REQUEST = re.compile(
    rf"(?!{_ASKING}\b)(.*?\b(?:to know|tell(?:ing)? (?:me|us)|you for|give (?:me|us))) (?=(?:the|it) )"
)
_INDIRECT = re.compile(rf"(?:(.*\b{_KNOWING}) )?(?:if|whether) (.+?) (is|was)\b")
_PERSONAL = re.compile(rf"\b(?:i|id|ive|my|me|we|us|our|you|{_KNOWING}|beautiful|lovely|nice|amazing|pretty|love)\b")
_HARMLESS = re.compile(
    r"\b(?:the|an?) (?:\w+ )?(?:label|plaque|sign|card|caption|museum|gallery|name|colou?rs|question|student|teacher"
    r"|tourist|visitor|project|essay|report|paper|class|quiz|bet|lot|bit|idea|clue|painting|picture|piece|work)\b"
)
# In "the frame is lovely, who made it" the first words say what "it" is.
_ANOTHER_SUBJECT = re.compile(r"\b(?:the|an?|his|her|their|these|those|someone|anyone|this (?!is\b|so\b)\w+)\b")


def without_chatter(text: str) -> str:
    """`text` is folded words, with "it" for the work."""
    text = _OPENING.sub("", _PADDING.sub("", f"{text} ").strip())
    if (indirect := _INDIRECT.match(text)) and (not indirect[1] or _is_chatter(indirect[1])):
        text = f"{indirect[3]} {indirect[2]}{text[indirect.end() :]}"
    for pattern in (_LEAD_IN, _REQUEST):
        if (lead_in := pattern.match(text)) and _is_chatter(lead_in[1]):
            return _CLOSING.sub("", text[lead_in.end() :])
    return _CLOSING.sub("", text)


def _is_chatter(words: str) -> bool:
    if re.match(rf"{_AUXILIARY} ", words) and not re.search(
        rf"\b(?:{_KNOWING}|for|me|us)(?: on| about| as to)?$", words
    ):
        return False
    return _PERSONAL.search(words) is not None and not _ANOTHER_SUBJECT.search(_HARMLESS.sub("", words))
