namespace Npchost
{
    /// <summary>An NPC or a player, as of the latest frame. Y is up; facing 0 looks along +X and 90 along +Z.</summary>
    public sealed class Body
    {
        public int Id;
        public string Name, Behaviour, State, Prompt;
        /// <summary>The kind of the link that it is on, such as "ladder" or "drop", or empty.</summary>
        public string Crossing;
        public bool IsPlayer;
        public double X, Y, Z, Facing;
        /// <summary>How the last tick moved it, in metres a second.</summary>
        public double VelocityX, VelocityY, VelocityZ;

        internal void Describe(JsonView description)
        {
            Name = description["name"].Text;
            Behaviour = description["behaviour"].Text;
            State = description["state"].Text;
            Prompt = description["prompt"].Text;
            Crossing = description["crossing"].Text;
            IsPlayer = description["player"].Flag;
        }

        internal void Move(JsonView numbers)
        {
            X = JsonView.TakeNumber(ref numbers);
            Y = JsonView.TakeNumber(ref numbers);
            Z = JsonView.TakeNumber(ref numbers);
            Facing = JsonView.TakeNumber(ref numbers);
            VelocityX = JsonView.TakeNumber(ref numbers);
            VelocityY = JsonView.TakeNumber(ref numbers);
            VelocityZ = JsonView.TakeNumber(ref numbers);
        }

        internal void Move(float[] numbers, int at)
        {
            X = numbers[at];
            Y = numbers[at + 1];
            Z = numbers[at + 2];
            Facing = numbers[at + 3];
            VelocityX = numbers[at + 4];
            VelocityY = numbers[at + 5];
            VelocityZ = numbers[at + 6];
        }
    }
}
