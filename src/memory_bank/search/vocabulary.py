"""Word lists. A bank is too small to show by itself which words are common."""

# Never searched for, unless a query has nothing else.
STOP_WORDS = """
    a about after again all also am an and any are as at be because been before being both but by can
    could d did didn do does doesn doing don during each for from had has have having he her here hers
    him his how i if in into is isn it its just ll m me more most my no nor not of on once only or other
    our re s she should so some such t than that the their them then there these they this those through
    to too until ve very was we were what when where which while who whom why will with would you your и
    в во не что он на я с со как а то все она так его но да ты к у же вы за бы по о из ли или для это мы
    при el la los las de del que y en un una es por con para se al lo como
    da das dos em na nas nos os ao pelo pela um uma com mas ou seu sua isso isto este esta estes essa esse
"""
# Question words and particles, which a Chinese query is cut at.
CHINESE_STOPS = "为什么|什么|怎么样|怎么|怎样|如何|哪[个些里一]?|多少|是否|[的是了吗呢吧啊呀谁]"
# A prompt made only of these and everyday words is about nothing.
SMALL_TALK = """
    afternoon ahead alright amazing appreciate awesome bye cheers continue cool day done evening
    excellent fine go good goodbye great hello help hey hi hmm joke k lgtm like lol look lot morning
    much nice night nope now oh ok okay perfect please proceed right say sorry sound sure tell thank thx
    today try wait weather welcome well work wow yeah yep yes привет спасибо хорошо отлично пожалуйста
    продолжай давай нет hola gracias vale bueno favor si sigue
    你好 您好 谢谢 多谢 感谢 好的 继续 可以 不错 很好 再见 辛苦 明白 收到 早上 晚上 上好 今天 天气 没问
    问题 一下 帮我 请帮 我们 这个 那个 现在 需要 看看 看一 麻烦
"""
# These say little about a topic, so a record need not have them to bear on a prompt.
EVERYDAY = """
    able across actually add ago allow almost already always another anything around ask available away
    back bad base become begin believe best better between big bit bring call case cause certain change
    check clear code come common consider correct create current currently decide describe detail
    different discuss down due early easy either else end enough even ever every everything example
    exist explain far favorite feel few file find first fix follow function further get give going
    handle happen idea implement important improve include instead involve issue keep kind know last
    late later learn least leave less let likely little long main make many may maybe mean mention might
    must need never new next off often old one out over own part particular people perhaps place plan
    possible problem project put quick quite rather really reason receive recent recently regard same
    see seem several share show since small something soon sort specific start still stuff suggest take
    talk thing think time together two type under up update us use usual various want way whether
    without write year yet
"""
# What people ask of a coding agent all day, whatever the project. A record's title may still be about one.
CHORES = """
    attach branch broken btw build checkout command comment commit complete debug delete doc edit eg
    error etc fail finish git github guess ie image investigate latest line lint log master merge message
    move open output paste per phase pls pr pull push read readme rebase remove rename rerun restart
    result retry review run screenshot script set stage stash step switch task test todo user version
    提交 推送 合并 运行 测试 修复 修改 检查 报错 错误 失败 文件 代码 一个 然后 但是 不过 还是 就是 可能
    測試 檢查 錯誤 失敗 代碼 一個 然後 不過 還是 我們 這個 那個 現在 問題 幫我 繼續
"""
# What makes a sentence a rule, whatever the rule is about.
IN_EVERY_RULE = """
    always never remember ever must shall please use keep now
    记住 永远 始终 一律 务必 一定 定要 必须 禁止 绝不 不要 千万 以后 总是 使用
"""
RUSSIAN_ENDINGS = """
    ими ыми оми ами ями ого его ому ему ать ять ить еть их ых ие ые ии ыи ая яя ои еи ое ее ом ем ов ев ую юю
    ах ях ам ям ия ию а е и о у ы ь ю я
"""
# Forms that the stemmer does not know.
IRREGULAR = """
    began:begin begun:begin bought:buy broke:break broken:break brought:bring built:build came:come
    caught:catch children:child chose:choose chosen:choose felt:feel found:find froze:freeze
    frozen:freeze gave:give given:give gone:go got:get grew:grow held:hold hid:hide hidden:hide
    hung:hang indices:index kept:keep knew:know known:know lost:lose made:make meant:mean met:meet
    paid:pay ran:run said:say saw:see seen:see sent:send shown:show sold:sell spent:spend taken:take
    taught:teach thought:think threw:throw thrown:throw told:tell took:take went:go won:win
    written:write wrote:write
"""
PAUSES = str.maketrans(dict.fromkeys(",!?，。！？", " "))
USUAL_FORMS = "thanks looks sounds works changes tests"  # of listed words, known without the stemmer
MOST_IDLE_CHARACTERS = 200


def is_about_nothing(prompt: str) -> bool:
    """Whether it plainly has only small talk and chores, which spares a hook the index.

    It may say no to such a prompt, but never yes to one in which `relevance` would find a subject.
    """
    if len(prompt) > MOST_IDLE_CHARACTERS:
        return False
    listed = set(f"{STOP_WORDS} {SMALL_TALK} {EVERYDAY} {CHORES} {USUAL_FORMS}".split())
    for number, written in enumerate(prompt.translate(PAUSES).split()):
        word = written.rstrip(".")
        # Any other capital may mark the name of some code.
        if len(word) <= 2 or (number == 0 and word.istitle()):
            word = word.lower()
        if word not in listed:
            return False
    return True
