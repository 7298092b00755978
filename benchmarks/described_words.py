"""The queries of the `descriptions` benchmark. Which labels count for a word is model-labelled."""

_OBJECTS = (
    "airplane,bench,bicycle,bird,boat,bus,car,cat,dog,fire hydrant,horse,motorcycle,"
    "parking meter,stop sign,traffic light,train,truck"
)

# By data set and kind of word: each query, and the labels that make a photo right for it.
WORDS = {
    "coco1k": {
        "plain words": {word: word for word in _OBJECTS.split(",")},
        "people": {"people": "person"},
        "broad words": {
            "animal": "bird,cat,dog,horse",
            "vehicle": "airplane,bicycle,boat,bus,car,motorcycle,train,truck",
        },
    },
    "corel5k": {
        "plain words": {
            "bear": "bear,polar,grizzly",
            "horse": "horses,foals,mare",
            "airplane": "plane,jet,f-16,prop",
            "train": "train,locomotive",
            "car": "cars,formula,prototype",
            "bird": "birds,albatross,booby",
            "boat": "boats,ships,sails",
            "flower": "flowers,petals,blooms,tulip,orchid",
            "tiger": "tiger,bengal",
            "fox": "fox",
            "elephant": "elephant",
            "zebra": "zebra",
            "giraffe": "giraffe",
            "lion": "lion",
            "deer": "deer,white-tailed,elk,caribou",
            "bridge": "bridge",
            "beach": "beach",
            "sunset": "sunset,sunrise,sun",
            "snow": "snow",
            "mountain": "mountain,peaks",
            "statue": "statue,sculpture,buddha,sphinx",
            "ruins": "ruins",
            "coral": "coral,reefs",
            "garden": "garden",
            "street": "street",
            "castle": "castle",
            "lizard": "lizard,iguana",
            "fish": "fish",
            "sheep": "sheep",
            "cow": "cow,bulls",
        },
        "people": {
            "people": ("people,man,woman,girl,swimmers,monks,athlete,vendor,indian,dance,costume"),
        },
        "broad words": {
            "animal": (
                "albatross,antelope,antlers,bear,bengal,birds,booby,bulls,butterfly,calf,"
                "caribou,cat,cougar,cow,coyote,crab,cubs,deer,elephant,elk,fish,foals,fox"
                ",giraffe,goat,grizzly,herd,horns,horses,iguana,kit,lion,lizard,lynx,mare"
                ",moose,mule,polar,porcupine,reptile,rodent,sheep,snake,squirrel,tiger,"
                "tusks,whales,white-tailed,zebra"
            ),
            "vehicle": (
                "boats,cars,f-16,formula,jet,locomotive,plane,prop,prototype,ships,train,"
                "truck,vehicle,sails"
            ),
            "building": (
                "buildings,house,castle,church,cathedral,temple,palace,hotel,hut,barn,"
                "cottage,mosque,monastery,lighthouse,tower,village,town,city,skyline,"
                "roofs,architecture"
            ),
            "food": "food,fruit",
        },
    },
}
TRANSLATIONS = {
    "people": ("Menschen", "gens", "personas", "люди"),
    "animal": ("Tiere", "animaux", "animales", "動物"),
    "vehicle": ("Fahrzeug", "véhicules", "vehículo", "транспорт"),
    "horse": ("Pferd", "cheval", "caballo", "лошадь"),
    "dog": ("Hund", "chien", "perro", "犬"),
    "bus": ("autobús", "автобус"),
    "bear": ("Bär", "oso", "медведь"),
    "bridge": ("Brücke", "pont", "puente"),
}
ABSENT = {
    "coco1k": (
        "submarine,igloo,volcano,octopus,cactus,accordion,jellyfish,pyramid,panda,tornado"
        ",telescope,lobster,chess,dinosaur,waterfall,kangaroo,violin,spider,snail,aurora"
    ),
    "corel5k": (
        "submarine,accordion,pizza,laptop,skateboard,toothbrush,microwave,chess,dinosaur,"
        "kangaroo,violin,tennis,sushi,robot,panda,teddy bear,snowman,guitar,traffic light"
        ",bathtub"
    ),
}
