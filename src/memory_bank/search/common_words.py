"""Words that any English about software is full of. In a bank of a few records they would pass for rare."""

COMMON = """
    above accept access account action active activity actual address adjust advance advice affect age
    agent agree ahead aim amount analysis answer anyone anyway api app appear application apply approach
    appropriate area argument array arrive article aspect assume attempt attention author automatic average
    avoid aware backend background balance bar basic basis behave behavior behaviour behind below benefit
    beyond black blank block blue body book both bottom box break brief bug build business busy button buy
    capture card care careful carry catch center centre chance character cheap child choice choose city
    claim class clean click client close collect color colour com combine company compare complex component
    concept concern condition config configuration configure confirm confuse connect consistent console
    contain content context control conversation copy core cost count couple course cover critical custom
    cut dark data database date deal decision deep default define definitely degree demand depend
    dependency deploy deployment design determine dev develop difference difficult direct direction
    directory discover display document double doubt draft draw drive drop edge effect effective effort
    element empty enable encounter endpoint ensure enter entire entry environment equal especially
    essential establish evaluate event eventually evidence exact except execute execution exist expand
    expect expensive experience explore extend external extra face fact factor fair fall false family fast
    feature feedback field figure fill final finally fit flag flow focus folder force forget form format
    forward free fresh friend front frontend full fully future gap general generate goal green ground group
    grow guide half hand hard head hear heavy hide high history hit hold home hook hope hour house html
    http https huge human identify ignore image imagine immediately impact implementation increase indeed
    indicate individual info information init initial input inside install instance instruction integrate
    intend interest interface internal introduce item job join json jump key label lack language large
    larger launch layer lead left length level library life light limit link list listen live load local
    location logic lose low machine maintain major manage manual manually mark match material matter md
    measure medium meet member method middle mind minimal minor minute miss mistake mode model modify
    module moment money month mostly multiple name natural near necessary normal normally note notice
    number object obvious obviously occur offer option order organize original outside overall package page
    pair paper parameter parent pass past path pattern pause perform period person personal pick picture
    piece plain play please point position potential power practice prefer prepare present press pretty
    prevent previous primary print prior priority private probably procedure process produce product
    progress prompt proper properly propose provide public purpose py python quality question quickly raise
    random range rate reach ready real realize recommend record red reduce refactor refer reference reflect
    relate relevant rely remain remember repeat replace reply repo report repository represent request
    require requirement research resolve resource respond response rest return role room root round rule
    safe save scope screen search second section select send sense separate series serious serve server
    service session setting setup shape short side sign significant similar simple simply single site
    situation size skip slightly slow smart solution solve someone sometimes somewhere source space speak
    special speed spend split stand standard state statement status stay stick stop store story straight
    strategy string strong structure study style subject succeed success successful summary supply support
    suppose surface system table target team technical temporary term text theory third thought three throw
    title tool top topic total touch track treat trouble true trust ts turn txt typical ui unclear
    understand unique unless unnecessary url useful util valid validate value variable verify view visible
    visit wait walk warn watch web week weird white whole wide window wish wonder word workflow world worry
    worth wrong www yesterday
"""
